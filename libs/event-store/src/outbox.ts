import type { DataSource } from 'typeorm';

const OVERDUE = `published_at < now() - least(attempts + 1, 4) * interval '1 second'`;

/** The rows that wait for their receiver to confirm them. They are found by state, because ids do not commit in order. */
export class Outbox {
  constructor(private readonly database: DataSource) {}

  async confirm(ids: readonly string[]): Promise<void> {
    // Losing this costs one more delivery, so it need not wait for the disk.
    await this.database.query(
      `DELETE FROM outbox WHERE id = ANY($1) AND set_config('synchronous_commit', 'off', true) = 'off'`,
      [ids],
    );
  }

  async overdueDestinations(): Promise<string[]> {
    const rows = await this.database.query<{ destination: string }[]>(
      `SELECT DISTINCT destination FROM outbox WHERE ${OVERDUE}`,
    );
    return rows.map(({ destination }) => destination);
  }

  /** Marks the oldest overdue rows that are at least `minAgeMs` old as published, and gives their payloads. */
  async takeOverdue(destination: string, limit: number, minAgeMs = 0): Promise<Buffer[]> {
    const [rows] = await this.database.query<[{ payload: Buffer }[], number]>(
      `UPDATE outbox SET published_at = now(), attempts = attempts + 1 WHERE id = ANY(ARRAY(
         SELECT id FROM outbox WHERE destination = $1 AND ${OVERDUE} AND created_at < now() - $3 * interval '1 ms'
         ORDER BY published_at LIMIT $2 FOR UPDATE SKIP LOCKED
       )) RETURNING payload`,
      [destination, limit, minAgeMs],
    );
    return rows.map(({ payload }) => payload);
  }
}
