import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { launch, type Launched } from '../launch';

let shared: Promise<Launched> | undefined;

// It lives in Jest's main process, which outlasts the workers, and starts the stack when the first file asks for it.
const starter = createServer((_request, response) => {
  (shared ??= launch()).then(
    ({ dataDir }) => response.end(dataDir),
    (error: Error) => response.writeHead(500).end(error.message),
  );
});

export async function offerSharedStack(): Promise<void> {
  await once(starter.listen(0, '127.0.0.1'), 'listening');
  process.env.SHARED_STACK_STARTER = `http://127.0.0.1:${(starter.address() as AddressInfo).port}`;
}

export async function stopSharedStack(): Promise<void> {
  starter.close().closeAllConnections();
  const launched = await shared?.catch(() => undefined);
  shared = undefined;
  await launched?.stop();
}
