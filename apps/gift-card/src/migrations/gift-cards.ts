import { sqlMigration, streamTableV1 } from '@holdfast/event-store';

export const GiftCards = sqlMigration(
  'GiftCards1800000000000',
  streamTableV1(
    'gift_imports',
    'uses bigint NOT NULL',
    'expired bigint NOT NULL',
    'status text NOT NULL',
    'key_hash text COLLATE "C" NOT NULL',
    'staging_for text COLLATE "C" UNIQUE',
  ),
  'CREATE INDEX ON gift_imports (store_id, id)',

  // No index names a counter, so a checkout rewrites the row within its page and touches no index.
  streamTableV1(
    'gift_cards',
    'available bigint NOT NULL',
    'held bigint NOT NULL',
    'expires_at timestamptz',
    'code_hash text COLLATE "C" UNIQUE',
    'status text NOT NULL',
    'funding text NOT NULL',
    'last4 text COLLATE "C" NOT NULL',
    'reference text COLLATE "C"',
    'batch_id text COLLATE "C"',
    'import_id text COLLATE "C"',
  ),
  `CREATE INDEX ON gift_cards (store_id, id) WHERE status <> 'discarded'`,
  'CREATE INDEX ON gift_cards (last4, store_id)',
  `CREATE INDEX ON gift_cards (store_id, status, id) WHERE status NOT IN ('active', 'discarded')`,
  `CREATE INDEX ON gift_cards (store_id, funding, id) WHERE funding <> 'purchased'`,
  'CREATE INDEX ON gift_cards (store_id, reference, id) WHERE reference IS NOT NULL',
  'CREATE INDEX ON gift_cards (batch_id, id) WHERE batch_id IS NOT NULL',
  `CREATE INDEX ON gift_cards (import_id, id) WHERE import_id IS NOT NULL AND status <> 'discarded'`,
  'CREATE INDEX ON gift_cards (expires_at) WHERE expires_at IS NOT NULL',
  `CREATE VIEW live_gift_cards AS SELECT * FROM gift_cards WHERE status <> 'discarded'
     AND (import_id IS NULL OR import_id IN (SELECT id FROM gift_imports WHERE status = 'active'))`,

  streamTableV1('gift_holds', 'expires_at timestamptz'),
  'CREATE INDEX ON gift_holds (expires_at) WHERE expires_at IS NOT NULL',
  streamTableV1('gift_refunds', 'status text NOT NULL'),
  `CREATE INDEX ON gift_refunds (id) WHERE status = 'held'`,
  streamTableV1('gift_guesses'),

  `CREATE TABLE gift_activity (
    time timestamptz NOT NULL,
    amount bigint NOT NULL,
    place smallint NOT NULL,
    card_id text COLLATE "C" NOT NULL,
    store_id text COLLATE "C" NOT NULL,
    type text COLLATE "C" NOT NULL,
    funding text COLLATE "C" NOT NULL,
    source text COLLATE "C" NOT NULL,
    actor text,
    details json NOT NULL
  )`,
  'CREATE INDEX ON gift_activity (card_id, time)',
  'CREATE INDEX ON gift_activity (store_id, time) INCLUDE (amount, type, funding)',
);
