import { createClient } from '@holdfast/client';
import { equal } from 'node:assert/strict';
import { inParallel, type FeatureBench } from '../feature-bench';

export default {
  usualSize: 1000,
  async run({ stack, size, time }) {
    const store = await stack.newStore();
    const holdfast = createClient({ url: stack.url, key: store.apiKey });
    const gifts = await inParallel(50, () => store.giftCard(1e9));
    const cards = await inParallel(50, () => store.bankCard(1e10));

    const checkouts = await time('authorize, by SDK', size, () =>
      inParallel(size, (index) => {
        const gift = { type: 'gift_card', code: gifts[index % 50].code, amount: 1001 + index } as const;
        const tenders = [gift, { type: 'card', token: cards[index % 47].token } as const];
        const body = { amount: 5003 + 3 * index, currency: 'USD', capture: 'manual', tenders } as const;
        return holdfast.post('/v1/checkouts', { body });
      }),
    );
    const each = (task: (path: { id: string }, amount: number) => Promise<void>) => () =>
      inParallel(size, (index) => task({ id: checkouts[index]!.id }, checkouts[index]!.amount - 7));
    await time(
      'capture in part, by SDK',
      size,
      each(async (path, amount) => {
        const captured = await holdfast.post('/v1/checkouts/{id}/capture', { path, body: { amount } });
        equal(captured.amountCaptured, amount);
      }),
    );
    await time(
      'refund across both tenders, by SDK',
      size,
      each(async (path, amount) => {
        const refund = await holdfast.post('/v1/checkouts/{id}/refunds', { path, body: { amount } });
        equal(refund.status, 'succeeded');
      }),
    );
  },
} satisfies FeatureBench;
