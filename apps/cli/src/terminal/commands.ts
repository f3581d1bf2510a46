import type { Command } from 'commander';
import { withConnectionOptions } from '../system/connect';
import type { TillOptions } from './till';
import { USAGE } from './usage';

export function addTerminalCommands(program: Command): void {
  withConnectionOptions(program.command('terminal'))
    .description('be a till that keeps selling while Holdfast cannot be reached')
    .option('--folder <folder>', 'where this till keeps its queue and its list', '.holdfast-till')
    .option('--location <name>', 'the branch that it stands in')
    .option('--timeout <seconds>', 'how long a shopper waits for Holdfast', '5')
    .addHelpText('after', `\nIt reads one line at a time:\n${USAGE}`)
    .action(async (options: TillOptions) => (await import('./till')).runTill(options));
}
