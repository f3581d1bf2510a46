import { fillPages, sqlMigration, streamTableV1 } from '@holdfast/event-store';
import { CREATE_IS_BALANCED_V1 } from '@holdfast/ledger';

const id = (column: string) => `${column} text COLLATE "C"`;
const amount = (column: string) => `${column} bigint NOT NULL`;

export const BankTables = sqlMigration(
  'BankTables1800000000000',
  streamTableV1('banks'),
  streamTableV1('feeds'),
  streamTableV1('customers', id('bank_id'), 'name text NOT NULL'),
  streamTableV1(
    'cards',
    `${id('token')} UNIQUE`,
    id('bank_id'),
    id('customer_id'),
    'holder text NOT NULL',
    'status text NOT NULL',
    amount('available'),
    amount('held'),
  ),
  'CREATE INDEX ON cards (customer_id) WHERE customer_id IS NOT NULL',
  streamTableV1('settlements', amount('balance'), amount('captured'), amount('lines')),
  'CREATE INDEX ON settlements (store_id)',
  streamTableV1(
    'charges',
    'status text NOT NULL',
    id('card_id'),
    amount('held'),
    amount('captured'),
    amount('returned'),
  ),
  `CREATE INDEX ON charges (card_id) WHERE status = 'held'`,
  `CREATE INDEX ON charges (status, id) WHERE status <> 'captured'`,
  streamTableV1(
    'outside_transactions',
    id('card_id'),
    'status text NOT NULL',
    amount('held'),
    'booked_at timestamptz NOT NULL',
  ),
  `CREATE INDEX ON outside_transactions (card_id) WHERE status = 'pending'`,
  `CREATE TABLE notices (
    ${id('id')} NOT NULL,
    ${id('card_id')} NOT NULL,
    payment_id text NOT NULL,
    currency text NOT NULL,
    ${amount('amount')},
    ${amount('over_limit_by')},
    created_at timestamptz NOT NULL,
    PRIMARY KEY (card_id, id)
  )`,
  CREATE_IS_BALANCED_V1,
  // An entry is made by one event, whose key makes it unique, so it needs no index of its own.
  `CREATE TABLE ledger (
    booked_at timestamptz NOT NULL,
    payout integer,
    ${id('id')} NOT NULL,
    kind text NOT NULL,
    ${id('card_id')},
    ${id('settlement_id')},
    description text,
    currency text NOT NULL,
    accounts text[] NOT NULL,
    amounts bigint[] NOT NULL CHECK (is_balanced(amounts))
  )`,
  'CREATE INDEX ON ledger (card_id, booked_at)',
  'CREATE INDEX ON ledger (settlement_id, booked_at)',
);

export const FullChargePages = sqlMigration('FullChargePages1800000000100', fillPages('charges'));
