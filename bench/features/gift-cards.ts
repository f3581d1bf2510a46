import { createClient } from '@holdfast/client';
import { equal } from 'node:assert/strict';
import { inParallel, type FeatureBench } from '../feature-bench';

const BULK = 500;

export default {
  usualSize: 1000,
  async run({ stack, size, time }) {
    const holdfast = createClient({ url: stack.url, key: (await stack.newStore()).apiKey });
    const terms = { amount: 100_003, currency: 'USD' };
    const cards = await time('issue singly, by SDK', size, () =>
      inParallel(size, () => holdfast.post('/v1/gift-cards', { body: terms })),
    );
    const batches = Math.ceil((10 * size) / BULK);
    await time('issue in bulk, by SDK', batches * BULK, () =>
      inParallel(batches, () => holdfast.post('/v1/gift-cards/bulk', { body: { ...terms, count: BULK } }), 2),
    );
    await time('look up, by SDK', size, () =>
      inParallel(size, async (index) => {
        const { id, code } = cards[index]!;
        equal((await holdfast.post('/v1/gift-cards/lookup', { body: { code } })).id, id);
      }),
    );
    const payWith = (cardAt: (index: number) => number) => () =>
      inParallel(size, async (index) => {
        const tenders = [{ type: 'gift_card', code: cards[cardAt(index)]!.code } as const];
        equal((await holdfast.post('/v1/checkouts', { body: { amount: 1, currency: 'USD', tenders } })).paid, true);
      });
    await time(
      'pay, each with its own card',
      size,
      payWith((index) => index),
    );
    await time(
      'pay, all with one card',
      size,
      payWith(() => 0),
    );
    const { outstanding } = await time('liability report', 1, () => holdfast.get('/v1/gift-cards/liability'));
    equal(outstanding, (size + batches * BULK) * terms.amount - 2 * size);
  },
} satisfies FeatureBench;
