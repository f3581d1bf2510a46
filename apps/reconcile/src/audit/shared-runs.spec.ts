import { setImmediate as nextTurn } from 'node:timers/promises';
import { SharedRuns } from './shared-runs';

function counting(failing = 0) {
  let count = 0;
  return new SharedRuns(async () => {
    const run = ++count;
    await nextTurn();
    if (run === failing) throw new Error('away');
    return run;
  });
}

describe('shared runs', () => {
  it('gives callers who arrive during a run one later run between them', async () => {
    const runs = counting();
    expect(await Promise.all([runs.fresh(), runs.fresh(), runs.fresh(), runs.fresh()])).toEqual([1, 2, 2, 2]);
  });

  it('serves a caller who allows it from the run under way, or from the last one while that is young', async () => {
    const runs = counting();
    expect(await Promise.all([runs.fresh(), runs.recent(1000)])).toEqual([1, 1]);
    expect(await runs.recent(60_000)).toBe(1);
    expect(await runs.recent(-1)).toBe(2);
  });

  it('goes on after a run that failed', async () => {
    const runs = counting(1);
    const [first, second] = [runs.fresh(), runs.fresh()];
    await expect(first).rejects.toThrow('away');
    expect(await second).toBe(2);
  });
});
