import { Option, type Command } from 'commander';
import { withConnectionOptions } from '../system/connect';
import type { ImportOptions } from './import-statement';

export function addStatementCommands(program: Command): void {
  const statements = program.command('statements').description("read real banks' statement files");
  const load = () => import('./import-statement');

  withConnectionOptions(statements.command('import <file>'))
    .description('import a camt.053, MT940, OFX, QFX or CSV statement; a repeat adds nothing')
    .option('--account <id or name>', "the account to import into (default: the store's only one for statements)")
    .option('--create', 'make the account that --account names, if it is not there')
    .option('--currency <code>', "with --create (default: the store's)")
    .option('--settlement', 'with --create: payouts go to this account, so match it with them')
    .addOption(new Option('--date-order <order>', 'if the file leaves it open').choices(['dmy', 'mdy', 'ymd']))
    .addOption(new Option('--sign <way>', 'inverted: positive amounts are money out').choices(['normal', 'inverted']))
    .addOption(new Option('--decimal <mark>', 'if the file leaves it open').choices(['point', 'comma']))
    .option('--encoding <name>', 'if it is not UTF-8, such as windows-1252')
    .option('--columns <mapping>', 'map fields to headings or positions, such as "date=Booked,amount=4"')
    .option('--bank-account <number>', 'which account to read from a file that holds several')
    .option('--confirm-removals', 'remove stored rows that the file lacks, however many')
    .option('--json', 'print the result as JSON')
    .action(async (file: string, options: ImportOptions) => (await load()).importStatement(file, options));

  withConnectionOptions(statements.command('undo <id>'))
    .description('remove the transactions that an imported statement added')
    .option('--account <id or name>', 'the account that it was imported into')
    .action(async (id: string, options: ImportOptions) => (await load()).undoStatement(id, options));
}
