import { DatabaseError, type Client } from 'pg';
import { connectWhenUp } from '../databases';
import { tablesOf } from './server';

/** Short at first, since payments wait meanwhile. The later ones outlast the second after which a vacuum gives way. */
const LOCK_TIMEOUTS_MS = [100, 100, 200, 200, 400, 800, 1500, 1500, 1500, 1500];
const LOCK_NOT_TAKEN = new Set(['55P03', '40P01']);

async function tryHoldingWrites(client: Client, timeoutMs: number): Promise<boolean> {
  const tables = await tablesOf(client);
  try {
    await client.query(`BEGIN; SET LOCAL lock_timeout = ${timeoutMs}; LOCK ${tables.join()} IN SHARE MODE`);
    return true;
  } catch (error) {
    if (error instanceof DatabaseError && LOCK_NOT_TAKEN.has(error.code ?? '')) return false;
    throw error;
  }
}

async function holdWrites(clients: readonly Client[]): Promise<void> {
  for (const timeoutMs of LOCK_TIMEOUTS_MS) {
    if ((await Promise.all(clients.map((client) => tryHoldingWrites(client, timeoutMs)))).every(Boolean)) return;
    await Promise.all(clients.map((client) => client.query('ROLLBACK')));
  }
  throw new Error('a long transaction kept the databases busy, so no backup was taken; try again');
}

async function exportSnapshot(client: Client): Promise<string> {
  await client.query('SET idle_in_transaction_session_timeout = 0');
  await client.query('BEGIN ISOLATION LEVEL REPEATABLE READ, READ ONLY');
  const { rows } = await client.query<{ id: string }>('SELECT pg_export_snapshot() AS id');
  return rows[0]!.id;
}

/**
 * Gives `use` a snapshot of each database, all of one moment. Taken one after another, they could show a message as
 * forgotten by its sender and not yet seen by its receiver. So all writes wait, only while the snapshots are taken.
 */
export async function withSnapshots(
  databaseUrls: readonly string[],
  use: (snapshots: readonly string[], takenAt: Date) => Promise<void>,
): Promise<void> {
  const holders: Client[] = [];
  const readers: Client[] = [];
  try {
    for (const url of databaseUrls) {
      holders.push(await connectWhenUp(url));
      readers.push(await connectWhenUp(url));
    }
    await holdWrites(holders);
    const snapshots = await Promise.all(readers.map(exportSnapshot));
    const takenAt = new Date();
    await Promise.all(holders.map((holder) => holder.query('ROLLBACK')));
    await use(snapshots, takenAt);
  } finally {
    await Promise.all([...holders, ...readers].map((client) => client.end()));
  }
}
