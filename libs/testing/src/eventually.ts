import { setTimeout as sleep } from 'node:timers/promises';

/** Repeats `attempt` until it stops throwing, and gives its result. Past the time limit its last error is thrown. */
export async function eventually<Result>(
  attempt: () => Result | Promise<Result>,
  { timeoutMs = 30_000, intervalMs = 100 } = {},
): Promise<Result> {
  const deadlineMs = Date.now() + timeoutMs;
  for (; ; await sleep(intervalMs)) {
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() >= deadlineMs) throw error;
    }
  }
}
