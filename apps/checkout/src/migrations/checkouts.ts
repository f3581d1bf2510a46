import { fillPages, sqlMigration, streamTableV1 } from '@holdfast/event-store';

export const CheckoutsMigration = sqlMigration(
  'Checkouts1800000000000',
  streamTableV1(
    'checkouts',
    'amount bigint NOT NULL',
    'status text COLLATE "C" NOT NULL',
    'reference text COLLATE "C"',
    'location text COLLATE "C"',
    'shopper_id text COLLATE "C"',
    'attempt_hash text COLLATE "C"',
    'claim_hash text COLLATE "C"',
  ),
  'CREATE UNIQUE INDEX ON checkouts (attempt_hash)',
  'CREATE UNIQUE INDEX ON checkouts (claim_hash) WHERE claim_hash IS NOT NULL',
  'CREATE INDEX ON checkouts (store_id, id)',
  // Most checkouts are completed, and those in flight have an index already.
  `CREATE INDEX ON checkouts (store_id, status, id) WHERE status NOT IN ('completed', 'processing')`,
  'CREATE INDEX ON checkouts (amount, id)',
  'CREATE INDEX ON checkouts (reference) WHERE reference IS NOT NULL',
  'CREATE INDEX ON checkouts (location, id) WHERE location IS NOT NULL',
  'CREATE INDEX ON checkouts (shopper_id) WHERE shopper_id IS NOT NULL',
  'CREATE TABLE checkout_last_fours (last4 text COLLATE "C" NOT NULL, checkout_id text COLLATE "C" NOT NULL)',
  'CREATE INDEX ON checkout_last_fours (last4, checkout_id)',
  `CREATE TABLE outcomes_by_minute (
    minute timestamptz NOT NULL,
    volume numeric NOT NULL,
    duration_ms bigint NOT NULL,
    approved integer NOT NULL,
    declined integer NOT NULL,
    store_id text COLLATE "C" NOT NULL,
    PRIMARY KEY (store_id, minute)
  ) WITH (fillfactor = 70)`,
  streamTableV1('carts'),
  'CREATE INDEX ON carts (store_id, id)',
  streamTableV1(
    'refunds',
    'checkout_id text COLLATE "C" NOT NULL',
    'status text COLLATE "C" NOT NULL',
    'claim text COLLATE "C"',
  ),
  'CREATE UNIQUE INDEX ON refunds (claim) WHERE claim IS NOT NULL',
  'CREATE INDEX ON refunds (store_id, id)',
  `CREATE INDEX ON refunds (store_id, status, id) WHERE status <> 'succeeded'`,
  'CREATE INDEX ON refunds (checkout_id)',
);

export const FullCheckoutPages = sqlMigration('FullCheckoutPages1800000000100', fillPages('checkouts'));
