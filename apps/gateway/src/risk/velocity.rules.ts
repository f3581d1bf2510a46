import type { RiskLimits } from '@holdfast/contracts';
import { defineAggregate, type Effect, type Streams } from '@holdfast/rules';

const WINDOW_MS = 60_000;
/** Without a velocity limit only the fraud score reads the count, and needs no more. */
const DEFAULT_COUNT_LIMIT = 10;

/** One stream for each shopper, or else card, of a store: the times of its payments in the last minute. */
export const Velocities = defineAggregate<{ timesMs: readonly number[] }, { type: 'PaymentCounted' }>({
  name: 'velocity',
  table: 'velocities',
  evolve(velocity, _event, { time }) {
    const nowMs = Date.parse(time);
    return { timesMs: [...recent(velocity?.timesMs, nowMs), nowMs] };
  },
});

function recent(timesMs: readonly number[] = [], nowMs: number): number[] {
  return timesMs.filter((timeMs) => timeMs > nowMs - WINDOW_MS);
}

/** The append is the lock that keeps the count exact across replicas. A payment that is over a limit is not counted. */
export function countPayment(
  streams: Streams,
  payerHash: string,
  amount: number,
  { velocityLimit = DEFAULT_COUNT_LIMIT, ticketLimit = Infinity }: RiskLimits,
  nowMs: number,
): { earlierPayments: number; effects: Effect[] } {
  const earlierPayments = recent(streams.get(Velocities, payerHash)?.timesMs, nowMs).length;
  const isCounted = earlierPayments < velocityLimit && amount <= ticketLimit;
  return { earlierPayments, effects: isCounted ? [Velocities.append(payerHash, { type: 'PaymentCounted' })] : [] };
}
