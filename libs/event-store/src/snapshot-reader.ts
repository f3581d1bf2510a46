import type { AnyAggregate, Need, Snapshot, Snapshots } from '@holdfast/rules';
import type { Connection } from './connection';
import type { Forecast } from './forecast';

type Found = [
  part: number,
  value: string,
  id: string,
  storeId: string | null,
  version: number,
  state: unknown,
  counters: number[] | null,
];

/** A table of the write path itself, read in the same statement as the streams. */
export function recordTable(table: string, state: string): AnyAggregate {
  return {
    name: table,
    table: `(SELECT id, NULL::text AS store_id, 0 AS version, ${state} AS state FROM ${table}) AS records`,
    evolve: (record) => record,
  };
}

function selectOf(aggregate: AnyAggregate, column: string, part: number): string {
  const counters = aggregate.counters ? `json_build_array(${aggregate.counters.join(', ')})` : 'NULL::json';
  return `SELECT ${part}, ${column}::text, id, store_id, version, state, ${counters} FROM ${aggregate.table} WHERE ${column} = ANY($${part + 1})`;
}

/** What one attempt at a batch has read. */
export class SnapshotReader implements Snapshots {
  /** What was taken from the forecast, and not read. */
  readonly assumed: Need[] = [];
  private readonly known = new Map<AnyAggregate, Map<string, Map<string, Snapshot | null>>>();

  /** After a failed attempt nothing is taken to be fresh, because a commit whose answer was lost may have made it. */
  constructor(
    private readonly connection: Connection,
    private readonly trustsFresh: boolean,
    private readonly forecast?: Forecast,
  ) {}

  lookUp(aggregate: AnyAggregate, column: string, value: string): Snapshot | null | undefined {
    return this.known.get(aggregate)?.get(column)?.get(value);
  }

  async load(needs: readonly Need[]): Promise<void> {
    const wanted = new Map<object, { aggregate: AnyAggregate; column: string; values: string[] }>();
    for (const need of needs) {
      const { aggregate, column, value, fresh } = need;
      const index = this.indexOf(aggregate, column);
      if (index.has(value)) continue;
      index.set(value, null);
      // PostgreSQL cannot hold a NUL, so no row has one, and asking would fail the whole read.
      if ((fresh && this.trustsFresh) || value.includes('\0')) continue;
      const expected = this.forecast?.of(need);
      if (expected !== undefined) {
        index.set(value, expected);
        this.assumed.push(need);
        continue;
      }
      const part = wanted.get(index);
      if (part) part.values.push(value);
      else wanted.set(index, { aggregate, column, values: [value] });
    }
    if (wanted.size === 0) return;

    const parts = [...wanted.values()].sort((a, b) =>
      a.aggregate.name + a.column < b.aggregate.name + b.column ? -1 : 1,
    );
    const { rows } = await this.connection.query<Found>(
      parts.map(({ aggregate, column }, part) => selectOf(aggregate, column, part)).join(' UNION ALL '),
      parts.map(({ values }) => values),
    );
    for (const [part, value, id, storeId, version, state, counts] of rows) {
      const { aggregate, column } = parts[part]!;
      const counters: Record<string, number> = {};
      aggregate.counters?.forEach((name, place) => (counters[name] = counts![place]!));
      const snapshot = { id, storeId, version, state, counters };
      this.indexOf(aggregate, column).set(value, snapshot);
      this.indexOf(aggregate, 'id').set(id, snapshot);
    }
  }

  private indexOf(aggregate: AnyAggregate, column: string): Map<string, Snapshot | null> {
    let columns = this.known.get(aggregate);
    if (!columns) this.known.set(aggregate, (columns = new Map<string, Map<string, Snapshot | null>>()));
    let index = columns.get(column);
    if (!index) columns.set(column, (index = new Map<string, Snapshot | null>()));
    return index;
  }
}
