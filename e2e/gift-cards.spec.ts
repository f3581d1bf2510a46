import { eventually, useStack, type TestStore } from '@holdfast/testing';

const stack = useStack();

const at = (card, action = '') => `/v1/gift-cards/${card.id}${action}`;
const lookUp = (store, body) => store.post('/v1/gift-cards/lookup', body, { key: null });

async function ledgerOf(store: TestStore) {
  const { data } = (await store.get('/v1/ledger/balances')).body;
  return Object.fromEntries(data.filter(({ balance }) => balance !== 0).map((row) => [row.account, row.balance]));
}

/** On a busy machine the time may have passed on arrival, so it is tried again. */
async function expireSoon(store: TestStore, card) {
  await eventually(async () => {
    const { status } = await store.patch(at(card), { expiresAt: new Date(Date.now() + 500).toISOString() });
    expect(status).toBe(200);
  });
}

describe('gift cards', () => {
  it('shows a code once, stores only its hash, and finds it however it is typed', async () => {
    const [store, other] = [await stack.newStore(), await stack.newStore()];
    const body = { amount: 2011, currency: 'usd' };
    const first = await store.post('/v1/gift-cards', body, { key: 'one' });
    const { code, ...card } = first.body;
    expect(first.status).toBe(201);
    expect(card).toMatchObject({ status: 'active', balance: 2011, held: 0, available: 2011, last4: code.slice(-4) });
    expect((await store.post('/v1/gift-cards', body, { key: 'one' })).text).toBe(first.text);

    expect((await store.get(at(card))).body).toEqual(card);
    expect((await lookUp(store, { code: code.toLowerCase().replaceAll('-', ' ') })).body).toEqual(card);
    expect((await lookUp(other, { code })).body.code).toBe('gift_card_not_found');
    expect((await other.get(at(card))).status).toBe(404);
    expect((await other.post(at(card, '/loads'), { amount: 1 })).status).toBe(404);
    expect((await store.post('/v1/gift-cards', { ...body, code })).body.code).toBe('code_taken');
    expect((await other.post('/v1/gift-cards', { ...body, code })).status).toBe(201);
    expect((await store.post('/v1/gift-cards', { ...body, currency: 'EUR' })).body.code).toBe('currency_mismatch');

    const stored = await stack.sql(
      'gift-card',
      `SELECT data::text FROM events WHERE stream = $1 UNION ALL SELECT state::text FROM gift_cards WHERE id = $1
       UNION ALL SELECT body || sealed FROM idempotency WHERE resource_id = $1`,
      [card.id],
    );
    expect(stored).toHaveLength(3);
    expect(JSON.stringify(stored).replaceAll('-', '')).not.toContain(code.replaceAll('-', ''));
  });

  it('keeps a history and a liability report that agree with the ledger', async () => {
    const store = await stack.newStore();
    const card = await store.giftCard(5003);
    await store.giftCard(701, { funding: 'promotional' });
    await store.giftCard(309, { funding: 'store_credit' });
    const { asOf: earlier } = (await store.get('/v1/gift-cards/liability')).body;

    await store.create(at(card, '/loads'), { amount: 1001 });
    await store.create(at(card, '/adjustments'), { amount: -503, reason: 'Loaded twice' });
    expect(await store.create(at(card, '/cash-out'), { amount: 99 })).toMatchObject({ amount: 99, balance: 5402 });
    await store.create(at(card, '/freeze'));
    const successor = await store.create(at(card, '/replace'), { reason: 'Lost' });
    expect(successor).toMatchObject({ status: 'active', balance: 5402, replaces: card.id });
    expect((await lookUp(store, { code: card.code })).body).toMatchObject({ status: 'replaced', balance: 0 });

    const first = (await store.get(at(card, '/activity?limit=4'))).body;
    const second = (await store.get(at(card, `/activity?limit=4&cursor=${first.nextCursor}`))).body;
    expect([...first.data, ...second.data].map(({ type, amount, balance }) => [type, amount, balance])).toEqual([
      ['transferred', -5402, 0],
      ['frozen', 0, 5402],
      ['cashed_out', -99, 5402],
      ['adjusted', -503, 5501],
      ['loaded', 1001, 6004],
      ['issued', 5003, 5003],
    ]);
    expect(first.data[3]).toMatchObject({ reason: 'Loaded twice', createdBy: card.createdBy });

    const report = (await store.get('/v1/gift-cards/liability')).body;
    expect(report.fundings.map(({ outstanding }) => outstanding)).toEqual([5402, 701, 309]);
    expect((await store.get(`/v1/gift-cards/liability?asOf=${earlier}`)).body.outstanding).toBe(6013);
    expect((await store.get('/v1/gift-cards/liability?asOf=2001-01-31')).body.outstanding).toBe(0);
    await eventually(async () =>
      expect(await ledgerOf(store)).toMatchObject({
        gift_card_liability: -5402,
        promotional_liability: -701,
        store_credit_liability: -309,
      }),
    );
  });

  it('issues in bulk, and lists by filter', async () => {
    const store = await stack.newStore();
    const frozen = await store.giftCard(1, { reference: 'customer-7' });
    await store.create(at(frozen, '/freeze'));
    const body = { count: 3, amount: 507, currency: 'USD', funding: 'promotional' };
    const batch = await store.create('/v1/gift-cards/bulk', body, { key: 'spring' });
    expect(batch).toMatchObject({ count: 3, total: 1521 });
    expect(await store.create('/v1/gift-cards/bulk', body, { key: 'spring' })).toEqual(batch);
    for (const { id, code } of batch.cards) expect((await lookUp(store, { code })).body.id).toBe(id);

    const ids = async (query) => (await store.get(`/v1/gift-cards?${query}`)).body.data.map(({ id }) => id);
    expect(await ids(`batchId=${batch.batchId}`)).toEqual(batch.cards.map(({ id }) => id).reverse());
    expect(await ids('status=frozen')).toEqual([frozen.id]);
    expect(await ids(`reference=customer-7&last4=${frozen.last4.toLowerCase()}`)).toEqual([frozen.id]);
  });

  it('books breakage when a card expires', async () => {
    const store = await stack.newStore();
    const card = await store.giftCard(1003, { expiresAt: '2999-12-31' });
    expect(card.expiresAt).toBe('2999-12-31T23:59:59.999Z');
    await expireSoon(store, card);
    await eventually(async () => expect(await ledgerOf(store)).toEqual({ gift_card_clearing: 1003, breakage: -1003 }));
    expect((await store.get(at(card))).body).toMatchObject({ status: 'expired', balance: 0 });
  });

  it('lets a till look up, but not make value', async () => {
    const store = await stack.newStore();
    const card = await store.giftCard(1003);
    const till = stack.caller((await store.create(`/v1/stores/${store.id}/keys`, { role: 'till' })).apiKey);
    expect((await lookUp(till, { code: card.code })).status).toBe(200);
    expect((await till.post(at(card, '/loads'), { amount: 1 })).status).toBe(403);
    expect((await till.post('/v1/gift-cards', { amount: 1, currency: 'USD' })).status).toBe(403);
  });
});

describe('gift cards at checkout', () => {
  const pay = (store, code, amount, more = {}) =>
    store.post('/v1/checkouts', { amount, currency: 'USD', tenders: [{ type: 'gift_card', code }], ...more });

  it('lets one of 50 checkouts at once have the whole balance', async () => {
    const store = await stack.newStore();
    const card = await store.giftCard(1003);
    const answers = await Promise.all(Array.from({ length: 50 }, () => pay(store, card.code, 1003)));
    expect(answers.map(({ status }) => status).sort()).toEqual([201, ...Array(49).fill(402)]);
    expect((await store.get(at(card))).body).toMatchObject({ balance: 0, held: 0 });
  });

  it('throttles a guesser at look-up and checkout alike, and nobody else', async () => {
    const store = await stack.newStore();
    const { code } = await store.giftCard(1003, { code: '48151623' });
    const guesses = await Promise.all(
      Array.from({ length: 30 }, (_, index) =>
        index % 2
          ? lookUp(store, { code: `9000${index}`, shopperId: 'mallory' })
          : pay(store, `9000${index}`, 1, { shopperId: 'mallory' }),
      ),
    );
    expect(guesses.filter(({ body }) => body.code === 'gift_card_not_found')).toHaveLength(10);
    const lucky = await pay(store, code, 1, { shopperId: 'mallory' });
    expect(lucky).toMatchObject({ status: 429, headers: { 'retry-after': expect.any(String) } });
    expect((await lookUp(store, { code, shopperId: 'mallory' })).status).toBe(429);
    expect((await pay(store, code, 1, { shopperId: 'alice' })).body.paid).toBe(true);
  });

  it('refunds to a card that has since expired, so that it can be spent', async () => {
    const store = await stack.newStore();
    const card = await store.giftCard(1003);
    const { id } = (await pay(store, card.code, 701)).body;
    await expireSoon(store, card);
    await eventually(async () => expect((await store.get(at(card))).body.balance).toBe(0));
    await store.create(`/v1/checkouts/${id}/refunds`, { amount: 701 });
    expect((await pay(store, card.code, 701)).body.paid).toBe(true);
  });
});
