import type { Stack } from '@holdfast/testing';

/** Times one step, and reports it. `items` is how many things it handles, for the rate. */
export type Timer = <Result>(step: string, items: number, run: () => Promise<Result>) => Promise<Result>;

/** One feature, timed through the interface that users call. It throws if the result is wrong. */
export interface FeatureBench {
  /** It is run at this size and at ten times that, each time on a fresh system. */
  readonly usualSize: number;
  run(context: { stack: Stack; size: number; time: Timer; note: (text: string) => void }): Promise<void>;
}

/** Runs `task` for each index below `count`, `width` at a time. */
export async function inParallel<Result>(
  count: number,
  task: (index: number) => Promise<Result>,
  width = 64,
): Promise<Result[]> {
  const results: Result[] = [];
  let next = 0;
  const worker = async () => {
    for (let index; (index = next++) < count;) results[index] = await task(index);
  };
  await Promise.all(Array.from({ length: Math.min(width, count) }, worker));
  return results;
}
