import type { DeadLetter } from '@holdfast/contracts';
import { newId } from '@holdfast/ids';
import type { DataSource } from 'typeorm';
import type { StoredJob } from './batch';
import type { CloudEvent, Origin } from './envelope';
import { describeError } from './failure';
import { Statement } from './statement';

type Kind = DeadLetter['kind'];

/** The content is stored as bytes, because it may be exactly what PostgreSQL refused as text. */
export function deadLetterRow(kind: Kind, type: string, origin: Origin, content: object, error: unknown) {
  return {
    id: newId('dl'),
    kind,
    type: describeError(type),
    store_id: origin.storeId && describeError(origin.storeId),
    correlation_id: describeError(origin.correlationId),
    error: describeError(error),
    content: `\\x${Buffer.from(JSON.stringify(content)).toString('hex')}`,
  };
}

export async function parkJob(database: DataSource, job: StoredJob, error: unknown): Promise<void> {
  const statement = new Statement();
  statement.add(
    `DELETE FROM jobs WHERE id = ${statement.parameter(job.id)} AND lease = ${statement.parameter(job.lease)}`,
    1,
  );
  statement.insert('dead_letters', [deadLetterRow('job', job.kind, job.origin, job, error)]);
  await database.query(statement.text, statement.values);
}

export async function listDeadLetters(
  database: DataSource,
  limit: number,
  before?: string,
): Promise<Omit<DeadLetter, 'service'>[]> {
  return database.query(
    `SELECT id, kind, type, store_id AS "storeId", correlation_id AS "correlationId", error, created_at AS "createdAt"
     FROM dead_letters WHERE $2::text IS NULL OR id < $2 ORDER BY id DESC LIMIT $1`,
    [limit, before ?? null],
  );
}

/** Moves a dead letter back among the jobs, or into the outbox addressed to this same service. False if there is none. */
export function retryDeadLetter(database: DataSource, service: string, id: string): Promise<boolean> {
  return database.transaction(async (manager) => {
    const [[letter]] = await manager.query<[{ kind: Kind; content: Buffer }[], number]>(
      'DELETE FROM dead_letters WHERE id = $1 RETURNING kind, content',
      [id],
    );
    if (!letter) return false;
    const content: unknown = JSON.parse(letter.content.toString());
    if (letter.kind === 'job') {
      const statement = new Statement();
      // The run that was parked may have done its work, so the next one is not a first.
      const job = { ...(content as StoredJob), due_at: new Date().toISOString(), runs: 1 };
      statement.insert('jobs', [job], { onConflict: 'ON CONFLICT DO NOTHING' });
      await manager.query(statement.text, statement.values);
    } else {
      const messageId = newId('msg');
      // The confirmation goes to the source, and the row that waits for it is now in this service's outbox.
      const payload = Buffer.from(
        JSON.stringify([{ ...(content as CloudEvent), id: `${messageId}.0`, source: service }]),
      );
      await manager.query(`INSERT INTO outbox (id, destination, payload, published_at) VALUES ($1, $2, $3, 'epoch')`, [
        messageId,
        service,
        payload,
      ]);
    }
    return true;
  });
}
