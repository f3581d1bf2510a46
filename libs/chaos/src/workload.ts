import { setTimeout as sleep } from 'node:timers/promises';
import { SCENARIOS } from './scenarios';
import { Shopper } from './shopper';
import type { World } from './world';

/** A client leaves a visit to finish by itself after this long, so that new ones arrive during a fault. */
const PATIENCE_MS = 2000;
const OPEN_VISITS_PER_CLIENT = 10;

/** Concurrent clients, each making one visit after another. */
export class Workload {
  checkouts = 0;
  /** No visit starts while this many checkouts have. */
  allowance = Infinity;
  private visits = 0;
  private isStopped = false;
  private readonly open = new Set<Promise<unknown>>();
  private readonly clients: Promise<void>[];

  constructor(
    private readonly world: World,
    clients: number,
    private readonly pauseMs = 0,
  ) {
    this.clients = Array.from({ length: clients }, () => this.runClient(clients * OPEN_VISITS_PER_CLIENT));
  }

  /** For when the faults are over. Starts no more visits, and waits until each that is open has its final answers. */
  async finish(): Promise<void> {
    this.isStopped = true;
    this.world.healedAtMs = Date.now();
    await Promise.all(this.clients);
    await Promise.all(this.open);
  }

  private async runClient(maxOpen: number): Promise<void> {
    for (await sleep(0); !this.isStopped; await sleep(this.pauseMs)) {
      if (this.checkouts >= this.allowance || this.open.size >= maxOpen) await sleep(50);
      else await Promise.race([this.visit(), sleep(PATIENCE_MS, undefined, { ref: false })]);
    }
  }

  private visit(): Promise<unknown> {
    const shopper = new Shopper(this.world, `visit-${++this.visits}`);
    const { checkouts, run } = shopper.random.weighted(SCENARIOS);
    this.checkouts += checkouts;
    const visit = run(shopper)
      .catch(({ message }: Error) => this.world.findings.push(`${shopper.name}: ${message}`))
      .finally(() => this.open.delete(visit));
    this.open.add(visit);
    return visit;
  }
}
