import { zeroCounters, type AnyAggregate, type DomainEvent, type Projection, type Row } from '@holdfast/rules';
import type { DataSource, EntityManager } from 'typeorm';
import { streamRowOf, writeProjection } from './state-writes';
import { Statement } from './statement';
import type { EventRow } from './timeline';

const PAGE = 5000;
/** As stored. A larger event, such as thousands of changed transactions, is read and written by itself. */
const LARGE_EVENT_BYTES = 4000;

interface Fold {
  readonly aggregate: AnyAggregate;
  readonly id: string;
  readonly storeId: string | null;
  readonly createdAt: string;
  updatedAt: string;
  version: number;
  state: unknown;
}

export function eventOf(aggregate: AnyAggregate, { type, data, schema_version }: EventRow): DomainEvent {
  const stored = { type, ...data };
  const current = aggregate.schemaVersion ?? 1;
  if (schema_version === current) return stored;
  if (schema_version > current || !aggregate.upcast)
    throw new Error(`${type} has schema version ${schema_version}, which this release cannot read`);
  return aggregate.upcast(stored, schema_version);
}

/** A table that is not what the events make of it. */
export interface Drift {
  readonly table: string;
  /** A row that differs counts twice: as it is, and as it should be. */
  readonly rows: number;
  readonly exampleIds: readonly string[];
}

function derivedTables(aggregates: readonly AnyAggregate[]): string[] {
  return [
    ...new Set(
      aggregates.flatMap((aggregate) => [aggregate, ...(aggregate.projections ?? [])]).map(({ table }) => table),
    ),
  ];
}

/** Rebuilds every derived table from the events in one transaction, during which the service waits. Gives the count of events. */
export function replay(database: DataSource, aggregates: readonly AnyAggregate[]): Promise<number> {
  return database.transaction(async (manager) => {
    await manager.query('LOCK events IN SHARE MODE');
    await manager.query(`TRUNCATE ${derivedTables(aggregates).join(', ')}`);
    return fillFromEvents(manager, aggregates);
  });
}

/** Replays one snapshot into temporary tables, and compares them with the real ones. The service goes on meanwhile. */
export function findDrift(database: DataSource, aggregates: readonly AnyAggregate[]): Promise<Drift[]> {
  const tables = derivedTables(aggregates);
  return database.transaction('REPEATABLE READ', async (manager) => {
    // Before the snapshot is taken, because a replay's TRUNCATE would empty the tables even for an older one.
    await manager.query(`LOCK ${tables.join(', ')} IN ACCESS SHARE MODE`);
    const [{ schema }] = await manager.query<[{ schema: string }]>('SELECT quote_ident(current_schema()) AS schema');
    // A temporary table hides the real one of the same name.
    for (const table of tables)
      await manager.query(`CREATE TEMPORARY TABLE ${table} (LIKE ${schema}.${table} INCLUDING ALL) ON COMMIT DROP`);
    await fillFromEvents(manager, aggregates);

    const drifts: Drift[] = [];
    for (const table of tables) {
      const differing = await manager.query<{ rows: number; id: string | null }[]>(
        `SELECT count(*) OVER ()::int AS rows, min(content ->> 'id') AS id FROM (
           SELECT to_jsonb(stored) AS content, 1 AS side FROM ${schema}.${table} AS stored
           UNION ALL SELECT to_jsonb(rebuilt), -1 FROM pg_temp.${table} AS rebuilt
         ) AS sides GROUP BY md5(content::text) HAVING sum(side) <> 0 LIMIT 6`,
      );
      const exampleIds = [...new Set(differing.flatMap(({ id }) => id ?? []))];
      if (differing[0]) drifts.push({ table, rows: differing[0].rows, exampleIds });
    }
    return drifts;
  });
}

async function fillFromEvents(manager: EntityManager, aggregates: readonly AnyAggregate[]): Promise<number> {
  await manager.query(
    'CREATE TEMPORARY TABLE replayed_moves (target text, id text COLLATE "C", counter text, change bigint) ON COMMIT DROP',
  );
  await manager.query(
    `DECLARE history NO SCROLL CURSOR FOR
     SELECT stream, aggregate, version, type, schema_version, store_id, correlation_id, actor, time,
       CASE WHEN pg_column_size(data) <= ${LARGE_EVENT_BYTES} THEN data END AS data
     FROM events ORDER BY stream, aggregate, version`,
  );

  const rebuild = new Rebuild(aggregates);
  let count = 0;
  for (
    let rows: EventRow[];
    (rows = await manager.query(`FETCH ${PAGE} FROM history`)).length > 0;
    count += rows.length
  ) {
    for (const row of rows) {
      if (row.data) rebuild.fold(row);
      else {
        const [whole] = await manager.query<[EventRow]>(
          'SELECT * FROM events WHERE stream = $1 AND aggregate = $2 AND version = $3',
          [row.stream, row.aggregate, row.version],
        );
        rebuild.fold(whole);
        await rebuild.flush(manager);
      }
    }
    await rebuild.flush(manager);
  }
  rebuild.closeStream();
  await rebuild.flush(manager);

  for (const { table, counters } of aggregates) {
    if (!counters) continue;
    const sums = counters.map((name) => `coalesce(sum(change) FILTER (WHERE counter = '${name}'), 0) AS ${name}`);
    await manager.query(
      `UPDATE ${table} AS t SET ${counters.map((name) => `${name} = moved.${name}`).join(', ')}
         FROM (SELECT id, ${sums.join(', ')} FROM replayed_moves WHERE target = $1 GROUP BY id) AS moved WHERE t.id = moved.id`,
      [table],
    );
  }
  return count;
}

class Rebuild {
  private readonly byName: Map<string, AnyAggregate>;
  private readonly rows = new Map<string, Row[]>();
  private readonly projected = new Map<Projection<unknown, DomainEvent>, Row[]>();
  private open: Fold | undefined;

  constructor(aggregates: readonly AnyAggregate[]) {
    this.byName = new Map(aggregates.map((aggregate) => [aggregate.name, aggregate]));
  }

  fold(row: EventRow): void {
    const aggregate = this.byName.get(row.aggregate);
    if (!aggregate) throw new Error(`the log holds events of ${row.aggregate}, which this release does not know`);
    const time = new Date(row.time).toISOString();
    if (this.open?.id !== row.stream || this.open.aggregate !== aggregate) this.closeStream();
    const fold = (this.open ??= {
      aggregate,
      id: row.stream,
      storeId: row.store_id,
      createdAt: time,
      updatedAt: time,
      version: 0,
      state: undefined,
    });

    const event = eventOf(aggregate, row);
    const facts = {
      streamId: row.stream,
      version: row.version,
      storeId: row.store_id,
      correlationId: row.correlation_id,
      actor: row.actor,
      time,
    };
    Object.assign(fold, { state: aggregate.evolve(fold.state, event, facts), version: row.version, updatedAt: time });
    for (const { aggregate: target, id, by } of aggregate.moves?.(event, fold.state, facts) ?? []) {
      collect(
        this.rows,
        'replayed_moves',
        Object.entries(by).map(([counter, change]) => ({ target: target.table, id, counter, change })),
      );
    }
    for (const projection of aggregate.projections ?? [])
      collect(this.projected, projection, projection.rows(event, fold.state, facts));
  }

  closeStream(): void {
    if (!this.open) return;
    const { aggregate, createdAt, updatedAt } = this.open;
    collect(this.rows, aggregate.table, [
      streamRowOf(aggregate, { ...this.open, counters: zeroCounters(aggregate) }, createdAt, updatedAt),
    ]);
    this.open = undefined;
  }

  async flush(manager: EntityManager): Promise<void> {
    const statement = new Statement();
    for (const [table, rows] of this.rows) statement.insert(table, rows);
    for (const [projection, rows] of this.projected) writeProjection(statement, projection, rows);
    this.rows.clear();
    this.projected.clear();
    if (!statement.isEmpty) await manager.query(statement.text, statement.values);
  }
}

function collect<Key>(groups: Map<Key, Row[]>, key: Key, rows: readonly Row[]): void {
  const group = groups.get(key);
  if (group) group.push(...rows);
  else groups.set(key, [...rows]);
}
