export const REQUESTS_PER_ENDPOINT = 16;
const MAX_WAITING = 1000;
const MAX_WAIT_MS = 2000;

interface Lane {
  open: number;
  readonly waiting: Set<() => void>;
  /** How long the last request took, and when it ended. */
  lastTookMs: number;
  movedAtMs: number;
}

/** Limits what one endpoint can hold of this process, so that a slow one leaves the job slots to the others. */
export class Lanes {
  private readonly lanes = new Map<string, Lane>();

  /** Gives undefined, without running the task, if its turn would not come soon. */
  async run<Result>(endpointId: string, task: () => Promise<Result>): Promise<Result | undefined> {
    const lane = this.lanes.get(endpointId) ?? { open: 0, waiting: new Set(), lastTookMs: 0, movedAtMs: Date.now() };
    this.lanes.set(endpointId, lane);
    if (lane.open < REQUESTS_PER_ENDPOINT) lane.open++;
    else if (!(await this.waitForTurn(lane))) return undefined;

    const startedAtMs = Date.now();
    try {
      return await task();
    } finally {
      lane.movedAtMs = Date.now();
      lane.lastTookMs = lane.movedAtMs - startedAtMs;
      const [next] = lane.waiting;
      if (next) next();
      else if (--lane.open === 0) this.lanes.delete(endpointId);
    }
  }

  private waitForTurn({ waiting, lastTookMs, movedAtMs }: Lane): boolean | Promise<boolean> {
    const roundsAhead = Math.floor(waiting.size / REQUESTS_PER_ENDPOINT) + 1;
    const expectedMs = roundsAhead * Math.max(lastTookMs, Date.now() - movedAtMs);
    if (waiting.size >= MAX_WAITING || expectedMs > MAX_WAIT_MS) return false;
    return new Promise((resolve) => {
      const leave = (isTurn: boolean) => {
        clearTimeout(timer);
        waiting.delete(takeTurn);
        resolve(isTurn);
      };
      const takeTurn = () => leave(true);
      const timer = setTimeout(() => leave(false), MAX_WAIT_MS);
      waiting.add(takeTurn);
    });
  }
}
