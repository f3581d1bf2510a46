import { Feature } from '@holdfast/service-host';
import { Ledger } from '../migrations/ledger';
import { EntryRow } from './entry.entity';
import { EntryHandlers } from './entry.handlers';
import { Entries } from './entry.rules';
import { LedgerReader } from './ledger-reader';
import { LedgerController } from './ledger.controller';

@Feature({
  controllers: [LedgerController, EntryHandlers],
  providers: [LedgerReader],
  entities: [EntryRow],
  migrations: [Ledger],
  aggregates: [Entries],
  crashPoints: {
    'before-ledger-posting': 'Money has moved in another service, and its entry is not posted yet.',
    'after-ledger-posting': 'The entry is posted, and the service that moved the money has not been told.',
  },
})
export class LedgerModule {}
