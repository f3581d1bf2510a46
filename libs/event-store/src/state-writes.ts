import {
  isAppended,
  type AnyAggregate,
  type DomainEvent,
  type Draft,
  type Projection,
  type Row,
  type Workspace,
} from '@holdfast/rules';
import { byId, columnList, overwrite, type Statement } from './statement';

/** Adds the current-state rows, counters and projections that a batch has changed. */
export function writeState(statement: Statement, workspace: Workspace, time: string): void {
  for (const [aggregate, drafts] of [...workspace.drafts].sort(([a], [b]) => (a.table < b.table ? -1 : 1))) {
    const sorted = [...drafts.values()].sort(byId);
    writeStreams(statement, aggregate, sorted.filter(isAppended), time);
    if (aggregate.counters)
      moveCounters(
        statement,
        aggregate,
        sorted.filter((draft) => !isAppended(draft)),
      );
  }
  for (const [projection, rows] of [...workspace.projected].sort(([a], [b]) => (a.table < b.table ? -1 : 1))) {
    writeProjection(statement, projection, rows);
  }
}

export function streamRowOf(
  aggregate: AnyAggregate,
  { id, storeId, version, state, counters }: Pick<Draft, 'id' | 'storeId' | 'version' | 'state' | 'counters'>,
  createdAt: string,
  updatedAt: string,
): Row {
  return {
    id,
    store_id: storeId,
    version,
    in_flight: aggregate.inFlight?.(state) ?? false,
    created_at: createdAt,
    updated_at: updatedAt,
    state: state as object,
    ...aggregate.columns?.(state),
    ...aggregate.lookups?.(state),
    ...counters,
  };
}

/** The events' key is the lock on these rows. A rule that appends may rest on the exact counters, so those must not have moved. */
function writeStreams(statement: Statement, aggregate: AnyAggregate, drafts: Draft[], time: string): void {
  const rows = drafts.map((draft) => streamRowOf(aggregate, draft, time, time));
  if (!rows[0]) return;
  if (drafts.every(({ before }) => before === null)) return statement.insert(aggregate.table, rows);

  const { counters = [] } = aggregate;
  const fixed = ['id', 'store_id', 'created_at', ...counters];
  const assignments = overwrite(Object.keys(rows[0]).filter((column) => !fixed.includes(column)));
  let guard = '';
  if (counters.length > 0) {
    const change = changesOf(statement, counters, drafts);
    assignments.push(...counters.map((name) => `${name} = t.${name} + ${change(name)}`));
    guard = `WHERE ${counters.map((name) => `t.${name} + ${change(name)} = EXCLUDED.${name}`).join(' AND ')}`;
  }
  const onConflict = `ON CONFLICT (id) DO UPDATE SET ${assignments.join(', ')} ${guard}`;
  statement.insert(aggregate.table, rows, { onConflict, guarded: guard !== '' });
}

/** A counter is never written as a value read earlier: it moves by the batch's net change, and only while it covers that. */
function moveCounters(statement: Statement, aggregate: AnyAggregate, drafts: Draft[]): void {
  if (drafts.length === 0) return;
  const { table, counters = [] } = aggregate;
  const change = changesOf(statement, counters, drafts);
  const covered = counters.map((name) => `(${change(name)} >= 0 OR t.${name} + ${change(name)} >= 0)`).join(' AND ');
  statement.add(
    `UPDATE ${table} AS t SET ${counters.map((name) => `${name} = t.${name} + ${change(name)}`).join(', ')}
     WHERE t.id = ANY(${statement.parameter(drafts.map(({ id }) => id))})
       AND t.version = ${change('version')} AND (${covered} OR ${change('overdraw')} = 1)`,
    drafts.length,
  );
}

/** Gives the SQL for a row's net change to a counter, for the version that was read, or for its leave to overdraw. */
function changesOf(statement: Statement, counters: readonly string[], drafts: Draft[]): (name: string) => string {
  const changes: Record<string, number[]> = {};
  for (const { id, before, counters: after, mayOverdraw } of drafts) {
    const moved = counters.map((name) => after[name]! - (before?.counters[name] ?? 0));
    changes[id] = [before?.version ?? 0, mayOverdraw ? 1 : 0, ...moved];
  }
  const parameter = statement.parameter(JSON.stringify(changes));
  const places = ['version', 'overdraw', ...counters];
  return (name) => `(${parameter}::jsonb -> t.id -> ${places.indexOf(name)})::bigint`;
}

export function writeProjection(
  statement: Statement,
  { table, key, sums = [] }: Projection<unknown, DomainEvent>,
  rows: readonly Row[],
): void {
  if (!key || !rows[0]) return statement.insert(table, rows);

  const merged = new Map<string, Row>();
  for (const row of rows) {
    const id = JSON.stringify(key.map((column) => row[column]));
    const earlier = merged.get(id);
    // As text, because a sum may pass 2^53.
    const totals =
      earlier &&
      sums.map((name) => [name, String(BigInt(earlier[name] as number) + BigInt(row[name] as number))] as const);
    merged.set(id, totals ? { ...row, ...Object.fromEntries(totals) } : row);
  }
  const assignments = [
    ...overwrite(Object.keys(rows[0]).filter((column) => !key.includes(column) && !sums.includes(column))),
    ...sums.map((name) => `"${name}" = t."${name}" + EXCLUDED."${name}"`),
  ];
  const action = assignments.length > 0 ? `UPDATE SET ${assignments.join(', ')}` : 'NOTHING';
  const sorted = [...merged.keys()].sort().map((id) => merged.get(id)!);
  statement.insert(table, sorted, { onConflict: `ON CONFLICT (${columnList(key)}) DO ${action}` });
}
