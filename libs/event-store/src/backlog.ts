import type { Backlog } from '@holdfast/contracts';
import type { AnyAggregate } from '@holdfast/rules';
import type { DataSource } from 'typeorm';

/** The work that a service has yet to do, in one snapshot. It reads only queues and the indexes on `in_flight`. */
export async function readBacklog(database: DataSource, aggregates: readonly AnyAggregate[]): Promise<Backlog> {
  const waiting = [
    `SELECT 'outbox', destination, created_at, id FROM outbox`,
    `SELECT 'job', kind, due_at, id FROM jobs WHERE due_at <= now()`,
    `SELECT 'dead_letter', type, created_at, id FROM dead_letters`,
    ...aggregates
      .filter((aggregate) => aggregate.inFlight)
      .map(({ name, table }) => `SELECT 'stream', '${name}', updated_at, id FROM ${table} WHERE in_flight`),
  ];
  return database.query(
    `SELECT kind, name, count(*)::int AS count,
       greatest(extract(epoch FROM now() - min(since)), 0)::float8 AS "oldestAgeSeconds",
       substr(min(to_char(since AT TIME ZONE 'UTC', 'YYYYMMDDHH24MISS') || id), 15) AS "oldestId"
     FROM (${waiting.join(' UNION ALL ')}) AS waiting (kind, name, since, id) GROUP BY kind, name ORDER BY kind, name`,
  );
}
