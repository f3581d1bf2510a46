import { Command } from 'commander';
import { benchFeatures } from './features';

const program = new Command('npm run bench --');
program
  .command('features [names...]')
  .description('every other feature, at a usual size and at ten times that')
  .option('--size <n>', 'only this size', Number)
  .action((names: string[], { size }: { size?: number }) => benchFeatures(names, size));

void program.parseAsync();
