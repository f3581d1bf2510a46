import { sqlMigration, streamTableV1 } from '@holdfast/event-store';
import { CREATE_IS_BALANCED_V1 } from '@holdfast/ledger';

export const Ledger = sqlMigration(
  'Ledger1790000000000',
  CREATE_IS_BALANCED_V1,
  streamTableV1(
    'ledger_entries',
    'currency text NOT NULL',
    'accounts text[] NOT NULL',
    'amounts bigint[] NOT NULL CONSTRAINT balanced CHECK (is_balanced(amounts))',
    'settlement_reference text COLLATE "C"',
  ),
  // An entry is never updated, so its page needs no room for that.
  'ALTER TABLE ledger_entries SET (fillfactor = 100), ALTER store_id SET NOT NULL',
  // A commit's entries share their time, so without the id this index holds one key for all of them.
  'CREATE INDEX ON ledger_entries (store_id, created_at)',
  'CREATE INDEX ON ledger_entries (settlement_reference) WHERE settlement_reference IS NOT NULL',
  `CREATE TABLE ledger_totals (
    period integer,
    bits smallint,
    lane smallint,
    store_id text COLLATE "C",
    account text COLLATE "C",
    currency text COLLATE "C",
    amount numeric NOT NULL,
    PRIMARY KEY (store_id, account, bits, period, lane, currency)
  ) WITH (fillfactor = 70)`,
);
