import { startStack } from '@holdfast/testing';
import { equal } from 'node:assert/strict';
import { join } from 'node:path';
import { inParallel, type FeatureBench } from '../feature-bench';

/** `holdfast up` until it serves. The size is in checkouts stored. */
export default {
  usualSize: 1000,
  async run({ stack, size, time }) {
    const start = () => startStack({ dataDir: join(stack.dataDir, 'another') });
    const first = await time('on an empty folder', 1, start);
    const store = await first.newStore();
    const [gift, card] = [await store.giftCard(1e10), await store.bankCard(1e11)];
    const tenders = [
      { type: 'gift_card', code: gift.code, amount: 1001 },
      { type: 'card', token: card.token },
    ];
    const order = { amount: 5003, currency: 'USD', tenders };
    await inParallel(size, () => store.create('/v1/checkouts', order));
    await time('stop', 1, () => first.stop());

    const second = await time('on stored data', 1, start);
    const pay = () => second.caller(store.apiKey).create('/v1/checkouts', order);
    equal((await time('the first checkout', 1, pay).finally(() => second.stop())).paid, true);
  },
} satisfies FeatureBench;
