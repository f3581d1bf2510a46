import { eventually } from '@holdfast/testing';
import { deepEqual, equal } from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { inParallel, type FeatureBench } from '../feature-bench';

const GRACE_MS = 3100;

export default {
  usualSize: 3000,
  async run({ stack, size, time }) {
    const store = await stack.newStore();
    const cards = await inParallel(50, () => store.bankCard(1e10));
    const account = `/v1/accounts/${await eventually(async () => (await store.get('/v1/accounts')).body.data[0].id)}`;
    const refresh = () => store.create(`${account}/refresh`, {}, { headers: { prefer: 'wait=60' } });
    const feed = (quirks: object) => stack.admin.put('/v1/sandbox/feed', { storeId: store.id, ...quirks });
    const pay = (index: number) =>
      store.create('/v1/payments', { amount: 1001 + index, currency: 'USD', token: cards[index % 47].token });
    // The last payment is the one that the bank doubles, so its break shows that matching has got to the end.
    const breakOn = (reference: string) =>
      eventually(async () => equal((await store.get(`/v1/breaks?reference=${reference}`)).body.data.length, 1), {
        timeoutMs: 120_000,
      });

    await feed({ answer: 'error' });
    await inParallel(size - 1, pay);
    const last = await pay(size);
    await feed({ rows: [{ reference: last.id, fault: 'duplicate' }] });
    await time('poll a backlog of new rows', size, async () => equal((await refresh()).error, undefined));
    await sleep(GRACE_MS);
    await time('poll again, and match them', size, () => refresh().then(() => breakOn(last.id)));

    const payout = await stack.admin.create('/v1/sandbox/payouts', { storeId: store.id });
    await time('poll the payout that carries them', size, refresh);
    equal((await store.get(`${account}/transactions?kind=payout`)).body.data[0].amount, -payout.amount);
    await time('list one page', 1, () => store.get(`${account}/transactions`));
    const { data } = (await store.get('/v1/breaks')).body;
    deepEqual(
      data.map(({ reason }: { reason: string }) => reason),
      ['duplicate'],
    );
  },
} satisfies FeatureBench;
