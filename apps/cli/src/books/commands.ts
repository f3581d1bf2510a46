import { SERVICES } from '@holdfast/contracts';
import { Argument, Option, type Command } from 'commander';
import { withConnectionOptions } from '../system/connect';
import { DEFAULT_DATA_DIR } from '../system/system-file';
import { audit } from './audit';
import { listDeadLetters, retryDeadLetters } from './dead-letters';
import { exportLedger, printBalances } from './ledger';
import { replay } from './replay';

export function addBooksCommands(program: Command): void {
  withConnectionOptions(program.command('audit'))
    .description('check that the services, the ledgers and the bank agree; exits with 1 if they do not')
    .option('--json', 'print the report as JSON')
    .option('--max-age <seconds>', 'accept a report that ended at most this long ago, or the one being made', Number)
    .action(audit);

  program
    .command('replay')
    .description('rebuild derived tables from events; each service waits while its own are rebuilt')
    .addArgument(new Argument('[service]', 'only this one; DATABASE_URL is then its database').choices(SERVICES))
    .option('--check', 'change nothing and stop nothing: list the tables that differ from their events')
    .option('--data-dir <folder>', `of a running \`holdfast up\` (default: DATABASE_URL, or ${DEFAULT_DATA_DIR})`)
    .action(replay);

  const letters = program.command('dead-letters').description('list or retry the messages and jobs that were parked');
  withConnectionOptions(letters.command('list', { isDefault: true }))
    .description('list them, newest first')
    .option('--json', 'print one JSON object a line')
    .action(listDeadLetters);
  withConnectionOptions(letters.command('retry'))
    .description('run them again; one that fails again is parked under a new id')
    .argument('[ids...]')
    .option('--all', 'retry every one')
    .action(retryDeadLetters);

  const ledger = program.command('ledger').description("read a store's ledger");
  withConnectionOptions(ledger.command('balances'))
    .description('print the balance of each account, debits positive')
    .option('--as-of <time>', "a date in the store's time zone, or an RFC 3339 time")
    .action(printBalances);
  withConnectionOptions(ledger.command('export'))
    .description('write the entries as CSV or as an hledger journal')
    .addOption(new Option('--format <format>').choices(['csv', 'hledger']).default('csv'))
    .option('--from <time>', "a date in the store's time zone, or an RFC 3339 time")
    .option('--to <time>', 'included')
    .option('-o, --output <file>', 'the file to write (default: standard output)')
    .action(exportLedger);
}
