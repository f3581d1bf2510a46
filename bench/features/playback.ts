import { eventually, type Stack } from '@holdfast/testing';
import { equal } from 'node:assert/strict';
import { inParallel, type FeatureBench } from '../feature-bench';

const BALANCE = 1e9;
const USUAL_SAMPLES = 200;

const amountOf = (index: number) => 101 + (index % 1009);
const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1] ?? NaN;

async function openShop(stack: Stack) {
  const store = await stack.newStore({ offline: { floorLimit: 5000, totalLimit: 1e11, maxAgeSeconds: 3600 } });
  const cards = await inParallel(100, () => store.bankCard(BALANCE));
  const [gift, liveCard] = await Promise.all([store.giftCard(BALANCE), store.bankCard(BALANCE)]);
  const setBank = (mode: string) => stack.admin.put('/v1/sandbox/bank', { mode });
  const depth = async (): Promise<number> => (await store.get('/v1/offline/queue')).body.depth;
  const breakerIs = (isClosed: boolean) =>
    eventually(async () => equal((await stack.admin.get('/v1/breakers')).body.data[0].state === 'closed', isClosed));
  let owed = 0;

  return {
    depth,
    async loseBank() {
      await setBank('down');
      const body = { amount: 1, currency: 'USD', token: 'tok_none' };
      await inParallel(20, () => store.post('/v1/payments', body, { headers: { prefer: 'wait=0' } }));
      await breakerIs(false);
    },
    async regainBank() {
      await setBank('normal');
      await breakerIs(true);
    },
    async sellOffline(index: number) {
      const body = { amount: amountOf(index), currency: 'USD', token: cards[index % cards.length].token };
      equal((await store.create('/v1/payments', body)).status, 'queued');
      owed += body.amount;
    },
    /** Gives the time that one split checkout took, which must have gone to the bank. */
    async sellLive() {
      const tenders = [
        { type: 'gift_card', code: gift.code, amount: 1001 },
        { type: 'card', token: liveCard.token },
      ];
      const startedAtMs = performance.now();
      const checkout = await store.create('/v1/checkouts', { amount: 2178, currency: 'USD', tenders });
      equal(checkout.tenders[1].offline, false);
      return performance.now() - startedAtMs;
    },
    async verify() {
      const now = await inParallel(cards.length, (index) => stack.admin.get(`/v1/bank/cards/${cards[index].id}`));
      equal(
        now.reduce((taken, { body }) => taken + BALANCE - body.balance, 0),
        owed,
      );
    },
  };
}

export default {
  usualSize: 1000,
  async run({ stack, size, time, note }) {
    const shop = await openShop(stack);
    await inParallel(USUAL_SAMPLES, shop.sellLive, 8);
    const usualMs = median(await inParallel(USUAL_SAMPLES, shop.sellLive, 1));
    const drainedTo = (depth: number) =>
      eventually(async () => equal((await shop.depth()) <= depth, true), { timeoutMs: 600_000, intervalMs: 200 });

    await shop.loseBank();
    await time('approve offline', size, () => inParallel(size, shop.sellOffline));
    await shop.regainBank();
    const liveMs: number[] = [];
    await time('play back, beside live checkouts', size, async () => {
      let isDraining = true;
      const live = async () => {
        while (isDraining) liveMs.push(await shop.sellLive());
      };
      await Promise.all([drainedTo(0).finally(() => (isDraining = false)), live()]);
    });
    await shop.verify();
    const ratio = (median(liveMs) / usualMs).toFixed(1);
    note(
      `A live checkout's median was ${median(liveMs).toFixed(1)} ms during playback, ${ratio}x its usual ${usualMs.toFixed(1)} ms.`,
    );

    await shop.loseBank();
    await inParallel(size, shop.sellOffline);
    await shop.regainBank();
    await time('play back, through a kill of the gateway and of the bank', size, async () => {
      await drainedTo(size * 0.9);
      await stack.kill('gateway');
      await drainedTo(size * 0.6);
      await stack.kill('bank');
      await drainedTo(0);
    });
    await stack.ready();
    await shop.verify();
  },
} satisfies FeatureBench;
