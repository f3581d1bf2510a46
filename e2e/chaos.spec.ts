import { runCampaign, verdictOn, judge, World } from '@holdfast/chaos';
import { useStack } from '@holdfast/testing';

const stack = useStack({ own: true, args: ['--replicas', '2'] });

test('with two replicas, each caller gets its answer, whichever replica finished its saga', async () => {
  const store = await stack.newStore();
  const [gift, card] = await Promise.all([store.giftCard(1e9), store.bankCard(1e9)]);
  const tenders = [
    { type: 'gift_card', code: gift.code, amount: 1001 },
    { type: 'card', token: card.token },
  ];
  const body = { amount: 2178, currency: 'USD', tenders };
  const answers = await Promise.all(
    Array.from({ length: 20 }, () => store.post('/v1/checkouts', body, { headers: { prefer: 'wait=60' } })),
  );
  expect(answers.map(({ status }) => status)).toEqual(Array(20).fill(201));
  expect((await store.get(`/v1/gift-cards/${gift.id}`)).body.balance).toBe(1e9 - 20 * 1001);
  expect((await stack.admin.get(`/v1/bank/cards/${card.id}`)).body.balance).toBe(1e9 - 20 * 1177);
});

test('a short campaign loses and doubles nothing', async () => {
  const only = ['kill', 'postgres-cut', 'nats-wipe', 'reorder', 'duplicate-late', 'bank-flaky', 'bank-refuses'];
  const { findings, outcomes, checkouts } = await runCampaign(stack, {
    seed: 3,
    checkouts: 250,
    faults: 6,
    clients: 12,
    only,
  });
  expect(findings).toEqual([]);
  expect(checkouts).toBeGreaterThanOrEqual(250);
  expect(outcomes.of('paid')).toBeGreaterThan(20);
}, 400_000);

test('the judge notices one minor unit', async () => {
  const world = await World.create(stack, 4);
  expect(await verdictOn(world)).toEqual([]);
  const [{ cards, gifts }] = world.shops;
  await stack.sql('bank', 'UPDATE cards SET available = available - 1 WHERE id = $1', [cards[0].id]);
  await stack.sql('gift-card', 'UPDATE gift_cards SET available = available + 1 WHERE id = $1', gifts[0].ids);
  expect(await judge(world)).toEqual([expect.stringContaining(cards[0].id), expect.stringContaining(gifts[0].ids[0])]);
});
