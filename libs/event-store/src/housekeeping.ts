import type { DataSource } from 'typeorm';
import { repeat } from './repeat';

/** Prunes what only guards against repeats. Business keys, which are kept for good, make a later repeat harmless. */
export function startHousekeeping(database: DataSource): () => void {
  return repeat('pruning', 60_000, async () => {
    await database.query(`DELETE FROM inbox WHERE received_at < now() - interval '5 minutes'`);
    await database.query(
      `DELETE FROM idempotency WHERE id = ANY(ARRAY(
         SELECT id FROM idempotency WHERE created_at < now() - interval '31 days' AND status IS NOT NULL LIMIT 200000))`,
    );
  });
}
