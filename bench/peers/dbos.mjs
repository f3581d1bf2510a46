import { DBOS } from '@dbos-inc/dbos-sdk';
import { checkout } from './saga.mjs';
import { serve } from './serve.mjs';

const workflow = DBOS.registerWorkflow((order) => checkout(order, (name, run) => DBOS.runStep(run, { name })), {
  name: 'checkout',
});
DBOS.setConfig({
  name: 'peers',
  applicationVersion: '1',
  systemDatabaseUrl: process.env.DATABASE_URL,
  systemDatabasePoolSize: 8,
  enableOTLP: false,
  tracingEnabled: false,
  logLevel: 'warn',
});
await DBOS.launch();
await serve((order) => DBOS.withNextWorkflowID(order.id, () => workflow(order)));
