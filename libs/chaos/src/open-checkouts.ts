import { eventually, type Stack } from '@holdfast/testing';
import { deepEqual, equal, ok } from 'node:assert/strict';

const [GIFT_SHARE, CARD_SHARE, OPENING] = [1001, 1177, 10_000_019];

/**
 * Leaves split checkouts open behind a slow bank of their own. The function that it gives waits until all have ended,
 * with no client repeating anything, checks the money and says how many were paid.
 */
export async function openCheckouts(stack: Stack, count: number): Promise<() => Promise<number>> {
  const { admin } = stack;
  const { id: bankId } = await admin.create('/v1/bank/banks', { name: 'Slow Bank' });
  const store = await stack.newStore({ bankId });
  const [gift, card] = await Promise.all([store.giftCard(OPENING), store.bankCard(OPENING)]);
  await admin.put('/v1/sandbox/bank', { bankId, mode: 'slow', latencyMs: 400 });
  const tenders = [
    { type: 'gift_card', code: gift.code, amount: GIFT_SHARE },
    { type: 'card', token: card.token },
  ];
  const order = { amount: GIFT_SHARE + CARD_SHARE, currency: 'USD', tenders };
  const open = async () =>
    equal((await store.post('/v1/checkouts', order, { headers: { prefer: 'wait=0' } })).status, 202);
  await Promise.all(Array.from({ length: count }, open));

  return () =>
    eventually(async () => {
      const checkouts: { status: string; paid: boolean }[] = (await store.get('/v1/checkouts?limit=500')).body.data;
      equal(checkouts.length, count);
      ok(
        checkouts.every(({ status }) => status !== 'processing'),
        'some checkouts are still open',
      );
      const paid = checkouts.filter((checkout) => checkout.paid).length;
      const cards = [await store.get(`/v1/gift-cards/${gift.id}`), await admin.get(`/v1/bank/cards/${card.id}`)];
      deepEqual(
        cards.map(({ body }) => [body.balance, body.held]),
        [GIFT_SHARE, CARD_SHARE].map((share) => [OPENING - paid * share, 0]),
      );
      return paid;
    });
}
