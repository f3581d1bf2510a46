export const BREAKER_STATES = ['closed', 'open', 'half_open'] as const;

const WINDOW_SECONDS = 6;
const MIN_FAILURES = 6;
export const OPEN_MS = 1000;
export const MAX_PROBES = 3;

interface Second {
  readonly second: number;
  readonly calls: number;
  readonly failures: number;
}

export interface Breaker {
  readonly state: (typeof BREAKER_STATES)[number];
  /** Rises with each change of state. A call's result counts only in the generation that let it out. */
  readonly generation: number;
  readonly sinceMs: number;
  readonly window: readonly Second[];
  readonly probes: number;
}

export function newBreaker(nowMs: number): Breaker {
  return { state: 'closed', generation: 0, sinceMs: nowMs, window: [], probes: 0 };
}

export function moved({ generation }: Breaker, state: Breaker['state'], nowMs: number): Breaker {
  return { state, generation: generation + 1, sinceMs: nowMs, window: [], probes: 0 };
}

/** Gives the breaker with one more probe out, or undefined if none may go now. */
export function withProbe(breaker: Breaker, nowMs: number): Breaker | undefined {
  const hasRested = breaker.state === 'open' && nowMs >= breaker.sinceMs + OPEN_MS;
  const current = hasRested ? moved(breaker, 'half_open', nowMs) : breaker;
  if (current.state !== 'half_open' || current.probes >= MAX_PROBES) return undefined;
  return { ...current, probes: current.probes + 1 };
}

/** Any answer is healthy, a decline too. It opens when at least half of the recent calls, and enough of them, got none. */
export function withResult(breaker: Breaker, generation: number, isAnswered: boolean, nowMs: number): Breaker {
  if (generation !== breaker.generation) return breaker;
  if (breaker.state === 'half_open') return moved(breaker, isAnswered ? 'closed' : 'open', nowMs);

  const second = Math.floor(nowMs / 1000);
  const { calls = 0, failures = 0 } = breaker.window.find((counted) => counted.second === second) ?? {};
  const window = breaker.window.filter(
    (counted) => counted.second > second - WINDOW_SECONDS && counted.second < second,
  );
  window.push({ second, calls: calls + 1, failures: failures + (isAnswered ? 0 : 1) });
  return !isAnswered && isFailing(window) ? moved(breaker, 'open', nowMs) : { ...breaker, window };
}

function isFailing(window: readonly Second[]): boolean {
  const total = (name: 'calls' | 'failures') => window.reduce((sum, counted) => sum + counted[name], 0);
  return total('failures') >= MIN_FAILURES && 2 * total('failures') >= total('calls');
}
