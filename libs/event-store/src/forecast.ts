import type { Need, Snapshot, Workspace } from '@holdfast/rules';
import { LRUCache } from 'lru-cache';

const MAX_STREAMS = 4000;
const DISTRUST_MS = 1000;

/**
 * What a read would most likely find: nobody holds a value that is about to be claimed, and a stream in flight is as this
 * process left it. A batch may rest on that only where a unique key checks it in the commit.
 */
export class Forecast {
  private readonly inFlight = new LRUCache<string, Snapshot>({ max: MAX_STREAMS });
  private distrustedUntilMs = 0;

  /** Where repeats or other replicas make it wrong often, that costs one attempt a second. */
  ifTrusted(): this | undefined {
    return performance.now() >= this.distrustedUntilMs ? this : undefined;
  }

  /** After any failed attempt: even a commit that seemed to fail may have changed the streams. */
  distrust(): void {
    this.inFlight.clear();
    this.distrustedUntilMs = performance.now() + DISTRUST_MS;
  }

  /** Null expects no row, and undefined has no expectation. */
  of({ aggregate, column, value, isClaim }: Need): Snapshot | null | undefined {
    if (isClaim) return null;
    return column === 'id' && aggregate.inFlight ? this.inFlight.get(`${aggregate.name} ${value}`) : undefined;
  }

  remember({ drafts }: Workspace): void {
    for (const [aggregate, streams] of drafts) {
      // Counters move with no event, so the events' key would not notice.
      if (!aggregate.inFlight || aggregate.counters) continue;
      for (const { id, storeId, version, state, counters } of streams.values()) {
        const key = `${aggregate.name} ${id}`;
        if (aggregate.inFlight(state)) this.inFlight.set(key, { id, storeId, version, state, counters });
        else this.inFlight.delete(key);
      }
    }
  }
}
