import { createHash } from 'node:crypto';

/** Not keyed, because a till must be able to make it. A token is random, so it cannot be found again from this. */
export function fingerprintOf(token: string): string {
  return createHash('sha256').update(token).digest('hex');
}
