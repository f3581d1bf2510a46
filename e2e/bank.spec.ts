import { BankFeed } from '@holdfast/contracts';
import { Queries } from '@holdfast/messaging';
import { eventually, useStack } from '@holdfast/testing';

const stack = useStack();
let queries: Queries;
beforeAll(() => void (queries = new Queries(stack.info().natsUrl)));
afterAll(() => queries.close());

const DAYS = { from: '2020-01-01', to: '2099-01-01' };

async function newCard(balance: number, bankTerms = {}) {
  const { admin } = stack;
  const { id: bankId } = await admin.create('/v1/bank/banks', { name: 'Harbour Bank', ...bankTerms });
  const card = await admin.create('/v1/bank/cards', { holder: 'Ada', currency: 'KWD', balance, bankId });
  const read = async (tail = '') => (await admin.get(`/v1/bank/cards/${card.id}${tail}`)).body;
  const transact = (body) =>
    admin.create('/v1/sandbox/card-transactions', { cardId: card.id, description: 'Cafe', ...body });
  return {
    ...card,
    read,
    transact,
    feed: (days = DAYS) => queries.ask(BankFeed, { account: { cardId: card.id }, ...days }),
  };
}

test('banks, customers and cards are made, found and checked', async () => {
  const { admin } = stack;
  expect((await admin.get('/v1/bank/banks/bnk_default')).body).toMatchObject({ faults: { mode: 'normal' } });
  const bank = await admin.create('/v1/bank/banks', { name: 'Hill Bank' });
  const customer = await admin.create('/v1/bank/customers', { name: 'Grace 100%', bankId: bank.id });
  const details = { holder: 'Grace', currency: 'jpy', balance: 0, creditLimit: 107, customerId: customer.id };
  const card = await admin.create('/v1/bank/cards', details);
  expect(card).toMatchObject({ bankId: bank.id, currency: 'JPY', balance: 0, held: 0, available: 107 });
  expect((await admin.get(`/v1/bank/cards?customerId=${customer.id}&holder=RAC`)).body.data).toEqual([card]);
  expect((await admin.get(`/v1/bank/customers?bankId=${bank.id}&name=100%25`)).body.data).toEqual([customer]);
  expect((await admin.post(`/v1/bank/cards/${card.id}/report`, { reason: 'lost' })).body.status).toBe('lost');

  const wrongBank = await admin.post('/v1/bank/cards', { ...details, bankId: 'bnk_default' });
  expect(wrongBank.body.errors).toEqual([{ field: 'customerId', message: 'names a customer of another bank' }]);
  expect((await admin.put('/v1/sandbox/bank', { mode: 'down', bankId: 'bnk_x' })).status).toBe(400);
  expect((await (await stack.newStore()).get('/v1/bank/cards')).status).toBe(403);
});

test("a card's feed shows a pending purchase, then its posting under a new id and amount", async () => {
  const card = await newCard(10_007);
  await stack.admin.put('/v1/sandbox/feed', { cardId: card.id, ids: 'new_on_posting' });
  const { id } = await card.transact({ amount: -2003, pending: true, date: '2026-03-31' });
  expect(await card.read()).toMatchObject({ balance: 10_007, held: 2003 });
  expect(await card.feed()).toMatchObject({
    total: 1,
    rows: [{ id: `${id}:pending`, amount: -2003, date: '2026-03-31', pending: true }],
  });

  await stack.admin.create(`/v1/sandbox/card-transactions/${id}/post`, { amount: -2403, date: '2026-04-01' });
  expect(await card.read()).toMatchObject({ balance: 7604, held: 0 });
  expect(await card.feed()).toMatchObject({ total: 1, rows: [{ id, amount: -2403, currency: 'KWD', pending: false }] });
  expect(await card.feed({ from: '2026-03-01', to: '2026-03-31' })).toMatchObject({ total: 0, rows: [] });
  expect((await stack.admin.post(`/v1/sandbox/card-transactions/${id}/drop`)).body.code).toBe('not_pending');
});

test('a feed misbehaves as told, and heals', async () => {
  const card = await newCard(0);
  const [a, b, c] = [
    await card.transact({ amount: 1 }),
    await card.transact({ amount: 2 }),
    await card.transact({ amount: 3 }),
  ];
  const feedWith = async (faults) => {
    expect((await stack.admin.put('/v1/sandbox/feed', { cardId: card.id, ...faults })).status).toBe(200);
    const page = await card.feed();
    return 'error' in page ? 'error' : [page.rows.map(({ amount }) => amount), page.total];
  };
  const rows = [
    { reference: a.id, fault: 'missing' },
    { reference: b.id, fault: 'duplicate' },
    { reference: c.id, fault: 'amount', amount: 33 },
    { reference: 'ghost', fault: 'extra', amount: -7 },
  ];
  expect(await feedWith({ rows })).toEqual([[-7, 33, 2, 2], 4]);
  expect(await feedWith({ answer: 'cut_short' })).toEqual([[3], 3]);
  expect(await feedWith({ answer: 'error' })).toBe('error');
  expect(await feedWith({})).toEqual([[3, 2, 1], 3]);

  const first = await card.read('/transactions?limit=2');
  const second = await card.read(`/transactions?cursor=${first.nextCursor}`);
  expect([...first.data, ...second.data].map(({ id }) => id)).toEqual([c.id, b.id, a.id]);
});

test("a settlement account's feed names the payout that carried each row", async () => {
  const store = await stack.newStore();
  const { token } = await store.bankCard(50_000);
  const pay = (amount) => store.create('/v1/payments', { amount, currency: 'USD', token });
  const first = await pay(10_007);
  const refund = await store.create(`/v1/payments/${first.id}/refunds`, { amount: 1001 });
  const account = { bankId: 'bnk_default', merchantId: store.id };
  const poll = (since?: string) => queries.ask(BankFeed, { account, ...DAYS, since });
  let { checkpoint } = await poll();
  await eventually(async () => {
    const page = await poll(checkpoint);
    checkpoint = page.checkpoint;
    expect(page.rows).toEqual([]);
  });
  const payout = await stack.admin.create('/v1/sandbox/payouts', { storeId: store.id });
  expect(payout).toMatchObject({ amount: 8856, fee: 150 });
  const second = await pay(503);

  const { rows } = await poll(checkpoint);
  expect(rows.map(({ kind, amount, reference, payoutId }) => [kind, amount, reference, payoutId])).toEqual([
    ['capture', 503, second.id, undefined],
    ['fee', -150, `${payout.id}:fee`, payout.id],
    ['payout', -8856, payout.id, payout.id],
    ['refund', -1001, refund.id, payout.id],
    ['capture', 10_007, first.id, payout.id],
  ]);
});

test('a hold that nobody captures is freed', async () => {
  const card = await newCard(5000, { authorizationSeconds: 1 });
  const store = await stack.newStore({ currency: 'KWD', bankId: card.bankId });
  const payment = await store.create('/v1/payments', {
    amount: 1234,
    currency: 'KWD',
    token: card.token,
    capture: 'manual',
  });
  expect(payment.status).toBe('authorized');
  await eventually(async () => expect(await card.read()).toMatchObject({ balance: 5000, held: 0 }));
});
