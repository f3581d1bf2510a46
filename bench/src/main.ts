import { Command } from 'commander';
import { compare, vary, type Plan } from './checkouts';
import { benchFeatures } from './features';
import { soak } from './soak';

const program = new Command('npm run bench --');
const withPlan = (command: Command) =>
  command.option('--rounds <n>', 'runs of each', Number, 3).option('--seconds <n>', 'measured in each run', Number, 10);

withPlan(program.command('peers', { isDefault: true }))
  .description('split checkouts, beside the peers')
  .option('--peers <names>', 'a comma list, or none', 'restate,dbos,plain')
  .option('--connections <counts>', 'a comma list', '256,64,1')
  .action(({ peers, connections, ...plan }: Plan & { peers: string; connections: string }) =>
    compare(plan, peers === 'none' ? [] : peers.split(','), connections.split(',').map(Number)),
  );
withPlan(program.command('variations'))
  .description('one gift card, an open loop, and tracing')
  .action((plan: Plan) => vary(plan));
program
  .command('soak')
  .description('the top rate for minutes: memory, queues, bytes stored and reads')
  .option('--checkouts <n>', 'how many to store', Number, 1_000_000)
  .action(({ checkouts }: { checkouts: number }) => soak(checkouts));
program
  .command('features [names...]')
  .description('every other feature, at a usual size and at ten times that')
  .option('--size <n>', 'only this size', Number)
  .action((names: string[], { size }: { size?: number }) => benchFeatures(names, size));

void program.parseAsync();
