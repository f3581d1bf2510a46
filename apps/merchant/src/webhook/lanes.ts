export const REQUESTS_PER_ENDPOINT = 16;
const MAX_WAITING = 1000;
const MAX_WAIT_MS = 2000;

interface Lane {
  open: number;
  readonly waiting: Set<() => void>;
  /** How long the last request took, and when it ended. */
  lastTookMs: number;
  movedAtMs: number;
  /** When it would be through with all that was turned away. */
  bookedUntilMs: number;
}

const requestMsOf = ({ lastTookMs, movedAtMs }: Lane) => Math.max(lastTookMs, Date.now() - movedAtMs);

/** Limits what one endpoint can hold of this process, so that a slow one leaves the job slots to the others. */
export class Lanes {
  private readonly lanes = new Map<string, Lane>();

  /** Gives undefined, without running the task, if its turn would not come soon. */
  async run<Result>(endpointId: string, task: () => Promise<Result>): Promise<Result | undefined> {
    const lane = this.lanes.get(endpointId) ?? {
      open: 0,
      waiting: new Set(),
      lastTookMs: 0,
      movedAtMs: Date.now(),
      bookedUntilMs: 0,
    };
    this.lanes.set(endpointId, lane);
    if (lane.open < REQUESTS_PER_ENDPOINT) lane.open++;
    else if (this.isFull(endpointId) || !(await this.waitForTurn(lane))) return undefined;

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

  /** True if a turn would not come soon. */
  isFull(endpointId: string): boolean {
    const lane = this.lanes.get(endpointId);
    if (!lane || lane.open < REQUESTS_PER_ENDPOINT) return false;
    const roundsAhead = Math.floor(lane.waiting.size / REQUESTS_PER_ENDPOINT) + 1;
    return lane.waiting.size >= MAX_WAITING || roundsAhead * requestMsOf(lane) > MAX_WAIT_MS;
  }

  /** For a task that was turned away: in how long there would be room for it, at the endpoint's present pace. */
  book(endpointId: string): number {
    const lane = this.lanes.get(endpointId);
    if (!lane) return 0;
    const nowMs = Date.now();
    lane.bookedUntilMs = Math.max(lane.bookedUntilMs, nowMs) + requestMsOf(lane) / REQUESTS_PER_ENDPOINT;
    return lane.bookedUntilMs - nowMs;
  }

  private waitForTurn({ waiting }: Lane): Promise<boolean> {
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
