import { BreakerChanged, defineTopic } from '@holdfast/contracts';
import { repeat } from '@holdfast/event-store';
import { Bus } from '@holdfast/messaging';
import { log, metrics } from '@holdfast/telemetry';
import { Injectable } from '@nestjs/common';
import { Gauge } from 'prom-client';
import { moved, newBreaker, withProbe, withResult, type Breaker } from './breaker.rules';

const PROBE_EVERY_MS = 1000;

/** Lets the other replicas follow at once, rather than each lose payments of its own to learn the same. */
const ReplicaLearned = defineTopic<{ bankId: string; state: 'open' | 'closed' }>('breaker-learned');

const openGauge = new Gauge({
  name: 'holdfast_breaker_open',
  help: '1 while the breaker for a bank is open or half open.',
  labelNames: ['bank'],
  registers: [metrics],
});

/** Says whether the bank answered in time. */
type Probe = () => Promise<boolean>;

/** This process's breakers, one for each bank. They probe by themselves, so no shopper's payment is spent on finding out. */
@Injectable()
export class Breakers {
  private readonly breakers = new Map<string, Breaker>();
  private readonly probes = new Map<string, Probe>();

  constructor(private readonly bus: Bus) {
    repeat('probing banks', PROBE_EVERY_MS, () => this.probes.forEach((probe, bankId) => this.probe(bankId, probe)));
    bus.listen(ReplicaLearned, ({ bankId, state }) => {
      const breaker = this.breakers.get(bankId);
      if (breaker && (breaker.state === 'closed') !== (state === 'closed'))
        this.set(bankId, moved(breaker, state, Date.now()));
    });
  }

  /** Starts a breaker for a bank, unless it has one. */
  watch(bankId: string, probe: Probe): void {
    this.probes.set(bankId, probe);
    if (!this.breakers.has(bankId)) this.set(bankId, newBreaker(Date.now()));
  }

  list(): { bankId: string; state: Breaker['state']; since: string }[] {
    return [...this.breakers].map(([bankId, { state, sinceMs }]) => ({
      bankId,
      state,
      since: new Date(sinceMs).toISOString(),
    }));
  }

  /** Leave for one call, as a function that takes its result; or undefined unless the breaker is closed. */
  admit(bankId: string): ((isAnswered: boolean) => void) | undefined {
    const { state, generation } = this.breakers.get(bankId)!;
    return state === 'closed' ? (isAnswered) => this.count(bankId, generation, isAnswered) : undefined;
  }

  private probe(bankId: string, probe: Probe): void {
    const breaker = withProbe(this.breakers.get(bankId)!, Date.now());
    if (!breaker) return;
    this.set(bankId, breaker);
    void probe()
      .catch(() => false)
      .then((isAnswered) => this.count(bankId, breaker.generation, isAnswered));
  }

  private count(bankId: string, generation: number, isAnswered: boolean): void {
    const before = this.breakers.get(bankId)!;
    const after = withResult(before, generation, isAnswered, Date.now());
    this.set(bankId, after);
    if ((before.state === 'closed') === (after.state === 'closed')) return;
    const state = after.state === 'closed' ? 'closed' : 'open';
    log.warn({ bankId }, `the breaker is ${state}`);
    this.bus.broadcast(ReplicaLearned, { bankId, state });
  }

  private set(bankId: string, breaker: Breaker): void {
    const before = this.breakers.get(bankId);
    this.breakers.set(bankId, breaker);
    if (before?.state === breaker.state) return;
    openGauge.set({ bank: bankId }, breaker.state === 'closed' ? 0 : 1);
    if (before) this.bus.broadcast(BreakerChanged, { bankId, state: breaker.state });
  }
}
