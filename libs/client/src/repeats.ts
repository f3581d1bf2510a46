import type { Problem } from './error';

const UNFINISHED = ['processing', 'pending', 'unknown'];
const FIRST_PAUSE_MS = 100;
const LONGEST_PAUSE_MS = 3000;

/** A checkout in `requires_action` waits for the shopper, so repeating would not move it. */
export function isUnfinished(status: number, body: unknown): boolean {
  return status === 202 && UNFINISHED.includes((body as { status?: string } | undefined)?.status ?? '');
}

/** A problem that holds a checkout is that checkout's end, whatever its status. */
export function isPassing({ status, code, checkout }: Problem): boolean {
  return status === 0 || status >= 500 || code === 'request_in_progress' || (status === 429 && !checkout);
}

/** What the server asked for, plus jitter so that callers who failed together do not return together. */
export function pauseBeforeMs(attempt: number, retryAfter: string | null | undefined): number {
  return (Number(retryAfter) || 0) * 1000 + Math.random() * Math.min(LONGEST_PAUSE_MS, FIRST_PAUSE_MS * 2 ** attempt);
}

export function pause(ms: number, signal: AbortSignal | undefined): Promise<void> {
  return new Promise((resolve) => {
    const finish = () => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', finish);
      resolve();
    };
    const timer = setTimeout(finish, ms);
    signal?.addEventListener('abort', finish);
  });
}
