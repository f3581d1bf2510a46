import { Feature } from '@holdfast/service-host';
import { BreakGauge } from '../break/break-gauge';
import { BreakController } from '../break/break.controller';
import { BreakRow } from '../break/break.entity';
import { Breaks } from '../break/break.rules';
import { FeedReader } from '../feed/feed-reader';
import { FeedHandlers } from '../feed/feed.handlers';
import { StagedRows } from '../feed/staged-rows';
import { MatchingReader } from '../matching/matching-reader';
import { MatchingRow } from '../matching/matching.entity';
import { MatchingHandlers } from '../matching/matching.handlers';
import { Matchings } from '../matching/matching.rules';
import { AccountsAndBreaks } from '../migrations/accounts';
import { StatementController } from '../statement/statement.controller';
import { StatementRow } from '../statement/statement.entity';
import { Statements } from '../statement/statement.rules';
import { TransactionStore } from '../transaction/transaction-store';
import { TransactionController } from '../transaction/transaction.controller';
import { AccountController } from './account.controller';
import { AccountRow } from './account.entity';
import { Accounts } from './account.rules';

@Feature({
  controllers: [
    AccountController,
    TransactionController,
    BreakController,
    StatementController,
    FeedHandlers,
    MatchingHandlers,
  ],
  providers: [FeedReader, StagedRows, TransactionStore, MatchingReader, BreakGauge],
  entities: [AccountRow, StatementRow, MatchingRow, BreakRow],
  migrations: [AccountsAndBreaks],
  aggregates: [Accounts, Statements, Matchings, Breaks],
})
export class AccountModule {}
