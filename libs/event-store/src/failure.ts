import { DatabaseError } from 'pg';

/** The service cannot take this now. Nothing is lost by repeating it under the same key. */
export class Unavailable extends Error {}

export type FailureKind = 'conflict' | 'passing' | 'data';

const CONFLICTS = new Set(['23505', '40001', '40P01']);
// Bad values, broken constraints, unusable statements, values past a limit, and errors that our own functions raise.
const DATA_CLASSES = new Set(['21', '22', '23', '42', '54', 'P0']);

/** Sorts an error from the database driver. What is not known to be the data's fault is retried, never parked. */
export function kindOfFailure(error: unknown): FailureKind {
  const code = error instanceof DatabaseError ? (error.code ?? '') : '';
  if (CONFLICTS.has(code)) return 'conflict';
  return DATA_CLASSES.has(code.slice(0, 2)) && code !== '42501' ? 'data' : 'passing';
}

/** True for errors that say a server is away or busy, wherever they were thrown. */
export function isOutage(error: unknown): boolean {
  if (error instanceof Unavailable) return true;
  if (!(error instanceof Error)) return false;
  if ('driverError' in error) return kindOfFailure(error.driverError) !== 'data';
  if (error instanceof DatabaseError) return kindOfFailure(error) !== 'data';
  // pg gives no code to a connection that ended or timed out.
  return 'syscall' in error || /^(Connection terminated|timeout exceeded when trying to connect)/.test(error.message);
}

export function describeError(error: unknown): string {
  return (error instanceof Error ? error.message : String(error)).replaceAll('\0', '').slice(0, 1000);
}
