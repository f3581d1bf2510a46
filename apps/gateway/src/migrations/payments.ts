import { fillPages, sqlMigration, streamTableV1 } from '@holdfast/event-store';

const counter = (name: string) => `${name} bigint NOT NULL CHECK (${name} >= 0)`;

export const PaymentTables = sqlMigration(
  'Payments1800000000000',
  streamTableV1(
    'payments',
    'approved_offline_at timestamptz',
    'status text COLLATE "C" NOT NULL',
    'reference text COLLATE "C"',
    'claim text COLLATE "C"',
  ),
  'CREATE INDEX ON payments (store_id, id)',
  // A checkout's payment that is simply approved enters none of these.
  `CREATE INDEX ON payments (store_id, status, id) WHERE status <> 'pending' AND status <> 'captured'`,
  'CREATE INDEX ON payments (store_id, reference, id) WHERE reference IS NOT NULL',
  'CREATE UNIQUE INDEX ON payments (claim) WHERE claim IS NOT NULL',
  'CREATE INDEX ON payments (store_id, id) WHERE approved_offline_at IS NOT NULL',
  `CREATE INDEX ON payments (store_id, approved_offline_at) WHERE status = 'queued'`,

  streamTableV1('refunds', 'payment_id text COLLATE "C" NOT NULL', 'claim text COLLATE "C"'),
  'CREATE INDEX ON refunds (payment_id, id)',
  'CREATE UNIQUE INDEX ON refunds (claim) WHERE claim IS NOT NULL',

  streamTableV1('velocities'),
  streamTableV1('offline_queues', ...['depth', 'exposure', 'losses', 'amount_lost'].map(counter)),
  streamTableV1('card_lists'),
  streamTableV1('listed_cards', 'position integer NOT NULL UNIQUE'),
);

export const FullPaymentPages = sqlMigration('FullPaymentPages1800000000100', fillPages('payments'));
