import type { MigrationInterface, QueryRunner } from 'typeorm';

/** A migration made of SQL. TypeORM orders migrations by the 13 digits that end the name. There is no way down but a restore. */
export function sqlMigration(name: string, ...statements: string[]): new () => MigrationInterface {
  return class implements MigrationInterface {
    readonly name = name;
    async up(queries: QueryRunner): Promise<void> {
      for (const statement of statements) await queries.query(statement);
    }
    down(): Promise<void> {
      return Promise.reject(new Error(`${name} cannot be reverted; restore a backup instead`));
    }
  };
}

/** For migrations: the table of one aggregate. Stored databases were made by this text, so it must not change. */
export function streamTableV1(table: string, ...columns: string[]): string {
  return `
    CREATE TABLE ${table} (
      id text COLLATE "C" PRIMARY KEY,
      store_id text COLLATE "C",
      version integer NOT NULL,
      in_flight boolean NOT NULL,
      created_at timestamptz NOT NULL,
      updated_at timestamptz NOT NULL,
      ${columns.map((column) => `${column},`).join('\n')}
      state json NOT NULL
    ) WITH (fillfactor = 90);
    CREATE INDEX ON ${table} (in_flight) WHERE in_flight`;
}

/**
 * For migrations: gives up the tenth of each new page that is kept for updates. Where a row's last change comes within
 * moments and moves it in an index, that room saves nothing.
 */
export function fillPages(table: string): string {
  return `ALTER TABLE ${table} SET (fillfactor = 100)`;
}

// Queues are small and churn fast, so they are vacuumed by a count of dead rows and not by a share of the table.
const QUEUE = 'WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 5000, vacuum_truncate = false)';

export const WRITE_PATH_MIGRATIONS = [
  sqlMigration(
    'WritePath1700000000000',
    `CREATE TABLE events (
      time timestamptz NOT NULL,
      version integer NOT NULL,
      schema_version smallint NOT NULL,
      stream text COLLATE "C" NOT NULL,
      aggregate text COLLATE "C" NOT NULL,
      type text NOT NULL,
      store_id text COLLATE "C",
      correlation_id text COLLATE "C" NOT NULL,
      cause text NOT NULL,
      actor text,
      traceparent text NOT NULL,
      data json NOT NULL,
      PRIMARY KEY (stream, aggregate, version)
    )`,
    `CREATE INDEX ON events (correlation_id) WHERE correlation_id <> stream`,
    `CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
      BEGIN RAISE EXCEPTION '% is append-only', TG_TABLE_NAME; END $$`,
    `CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON events EXECUTE FUNCTION refuse_change()`,
    `CREATE FUNCTION expect_rows(changed bigint, expected bigint) RETURNS bigint LANGUAGE plpgsql AS $$
      BEGIN
        IF changed <> expected THEN RAISE EXCEPTION 'a guarded row was missed' USING ERRCODE = '40001'; END IF;
        RETURN changed;
      END $$`,
    `CREATE TABLE idempotency (
      id text COLLATE "C" PRIMARY KEY,
      fingerprint text NOT NULL,
      resource_id text NOT NULL,
      created_at timestamptz NOT NULL,
      status smallint,
      body text,
      sealed text
    ) WITH (fillfactor = 90)`,
    `CREATE INDEX ON idempotency USING brin (created_at) WITH (autosummarize = on)`,
    `CREATE TABLE inbox (id text COLLATE "C" PRIMARY KEY, received_at timestamptz NOT NULL DEFAULT now()) ${QUEUE}`,
    `CREATE TABLE outbox (
      id text COLLATE "C" PRIMARY KEY,
      destination text NOT NULL,
      created_at timestamptz NOT NULL DEFAULT now(),
      published_at timestamptz NOT NULL DEFAULT now(),
      attempts integer NOT NULL DEFAULT 1,
      payload bytea NOT NULL
    ) ${QUEUE}`,
    // A row lives for a moment, so neither compressing it nor moving it out of line would pay.
    `ALTER TABLE outbox ALTER payload SET STORAGE EXTERNAL, SET (toast_tuple_target = 8160)`,
    `CREATE TABLE jobs (
      id text COLLATE "C" PRIMARY KEY,
      kind text COLLATE "C" NOT NULL,
      due_at timestamptz NOT NULL,
      lease text NOT NULL,
      runs integer NOT NULL,
      origin json NOT NULL,
      payload json
    ) ${QUEUE}`,
    `CREATE INDEX ON jobs (kind, due_at)`,
    `CREATE TABLE dead_letters (
      id text COLLATE "C" PRIMARY KEY,
      kind text NOT NULL,
      type text NOT NULL,
      store_id text,
      correlation_id text NOT NULL,
      error text NOT NULL,
      created_at timestamptz NOT NULL DEFAULT now(),
      content bytea NOT NULL
    )`,
  ),
  sqlMigration('FullReplyPages1700000000100', fillPages('idempotency')),
];
