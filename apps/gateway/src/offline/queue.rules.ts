import { defineAggregate, siblingId } from '@holdfast/rules';

type QueueEvent = { type: 'OfflineAllowanceUsed'; paymentId: string; amount: number };

/**
 * A store's totals of offline payments, moved by the payments' events. Each approval also appends here, and that lock
 * keeps the exposure that it read true until it commits.
 */
export const OfflineQueues = defineAggregate<object, QueueEvent>({
  name: 'offline-queue',
  table: 'offline_queues',
  evolve: () => ({}),
  counters: ['depth', 'exposure', 'losses', 'amount_lost'],
});

export function queueIdOf(storeId: string): string {
  return siblingId('que', storeId);
}
