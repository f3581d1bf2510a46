import { Option, type Command } from 'commander';
import { withConnectionOptions, type ConnectionOptions } from '../system/connect';
import type { ImportOptions } from './import-cards';

export function addGiftCardCommands(program: Command): void {
  const giftCards = program.command('gift-cards').description('move gift cards in from another system');
  const load = () => import('./import-cards');

  withConnectionOptions(giftCards.command('import <file>'))
    .description("import a vendor's CSV export, all or nothing")
    .option('--dry-run', 'check the file and show its count and total, but change nothing')
    .option('--columns <mapping>', 'map fields to headings or positions, such as "code=Serial,balance=3"')
    .addOption(
      new Option('--decimal <mark>', 'the decimal mark, if the file leaves it open').choices(['point', 'comma']),
    )
    .addOption(new Option('--date-order <order>', 'if the file leaves it open').choices(['dmy', 'mdy', 'ymd']))
    .option('--encoding <name>', 'if it is not UTF-8, such as windows-1252')
    .addOption(
      new Option('--funding <kind>', 'how the value is booked (default: purchased)').choices([
        'purchased',
        'promotional',
        'store_credit',
      ]),
    )
    .option('--json', 'print the result as JSON')
    .action(async (file: string, options: ImportOptions) => (await load()).importCards(file, options));

  withConnectionOptions(giftCards.command('undo-import <id>'))
    .description('take back an import whose cards have not been used')
    .action(async (id: string, options: ConnectionOptions) => (await load()).undoImport(id, options));
}
