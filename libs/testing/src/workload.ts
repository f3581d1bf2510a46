import { setTimeout as sleep } from 'node:timers/promises';
import type { Caller, Json, TestStore } from './caller';
import { eventually } from './eventually';

/** An order of 5037, with a new gift card of 2011 and a new bank card to pay it. */
export async function splitOrder(store: TestStore): Promise<{ order: Json; giftCard: Json; bankCard: Json }> {
  const [giftCard, bankCard] = await Promise.all([store.giftCard(2011), store.bankCard(100_000)]);
  const tenders = [
    { type: 'gift_card', code: giftCard.code },
    { type: 'card', token: bankCard.token },
  ];
  return { order: { amount: 5037, currency: store.currency, tenders }, giftCard, bankCard };
}

/** Waits until no work is in flight, and gives the checks that fail then. */
export function failedAuditChecks(admin: Caller, timeoutMs = 60_000): Promise<Json[]> {
  const settledAudit = async () => {
    const { body, text } = await admin.get('/v1/audit');
    if (!body?.settled) throw new Error(`The system has not settled: ${text}`);
    return (body.checks as Json[]).filter(({ ok }) => !ok);
  };
  return eventually(settledAudit, { timeoutMs, intervalMs: 500 });
}

/** Repeats `act` in some lanes at once, at a bounded rate. The result ends that, and gives what was thrown meanwhile. */
export function keepBusy(lanes: number, act: () => Promise<unknown>): () => Promise<unknown[]> {
  let isStopping = false;
  const errors: unknown[] = [];
  const running = Array.from({ length: lanes }, async () => {
    while (!isStopping) await Promise.all([act().catch((error: unknown) => errors.push(error)), sleep(100)]);
  });
  return async () => {
    isStopping = true;
    await Promise.all(running);
    return errors;
  };
}
