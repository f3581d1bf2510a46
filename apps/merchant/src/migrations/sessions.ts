import { sqlMigration } from '@holdfast/event-store';

export const SessionsAndLinks = sqlMigration(
  'SessionsAndLinks1800000000100',
  `CREATE TABLE passes (
    token_hash text COLLATE "C" PRIMARY KEY,
    kind text NOT NULL,
    key_hash text COLLATE "C" NOT NULL,
    expires_at timestamptz NOT NULL
  )`,
  'CREATE INDEX ON passes (expires_at)',
);
