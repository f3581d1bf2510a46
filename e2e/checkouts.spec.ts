import { eventually, useStack } from '@holdfast/testing';
import { balancesOf, cardTender, giftTender, order, statusesOf } from './balances';

const stack = useStack();
const { gift, bank, expectLedger } = balancesOf(stack);
const amountsOf = ({ body }) => body.tenders.map(({ amount }) => amount);

async function shop(giftAmount, cardBalance = 100_000, settings = {}) {
  const store = await stack.newStore(settings);
  const [giftCard, card] = await Promise.all([store.giftCard(giftAmount), store.bankCard(cardBalance)]);
  const tenders = [giftTender(giftCard), cardTender(card)];
  const pay = (amount, more = {}, options = {}) => store.post('/v1/checkouts', order(amount, tenders, more), options);
  return { store, giftCard, card, tenders, pay };
}

async function shopAtOwnBank(giftAmount) {
  const { id: bankId } = await stack.admin.create('/v1/bank/banks', { name: 'Own bank' });
  const setBank = (mode) => stack.admin.put('/v1/sandbox/bank', { mode, bankId });
  return { ...(await shop(giftAmount, 100_000, { bankId })), setBank };
}

describe('a checkout', () => {
  it('charges the card what the gift card leaves, and reaches the ledger', async () => {
    const { store, giftCard, card, pay } = await shop(1001);
    const { status, headers, body } = await pay(2178, { reference: 'order-1042' });

    expect(status).toBe(201);
    expect(body).toMatchObject({
      status: 'completed',
      paid: true,
      amount: 2178,
      amountRefunded: 0,
      tenders: [
        { type: 'gift_card', giftCardId: giftCard.id, amount: 1001, amountRefunded: 0 },
        { type: 'card', paymentId: expect.stringMatching(/^pay_/), amount: 1177, offline: false },
      ],
    });
    expect((await store.get(headers.location)).body).toEqual(body);
    expect(await gift(store, giftCard)).toEqual({ balance: 0, held: 0 });
    expect(await bank(card)).toEqual({ balance: 100_000 - 1177, held: 0 });
    await expectLedger(store, { sales: -2178, gift_card_liability: 0, processor_receivable: 1177 });

    const timeline = await store.get(`/v1/checkouts/${body.id}/timeline`);
    const services = new Set(timeline.body.data.map(({ service }) => service));
    expect([...services]).toEqual(expect.arrayContaining(['checkout', 'gift-card', 'gateway', 'bank']));
    expect(new Set(timeline.body.data.map(({ traceId }) => traceId))).toEqual(new Set([body.traceId]));
    expect(timeline.text).not.toContain(card.token);
  });

  it('lets one of 50 spend a gift card that covers one', async () => {
    const { store, giftCard } = await shop(1003);
    const request = order(1003, [giftTender(giftCard)]);
    const answers = await Promise.all(Array.from({ length: 50 }, () => store.post('/v1/checkouts', request)));
    expect(statusesOf(answers)).toEqual([201, ...Array(49).fill(402)]);
    expect(await gift(store, giftCard)).toEqual({ balance: 0, held: 0 });
  });

  it('leaves the bank out when the gift card covers the total', async () => {
    const { store, giftCard, pay } = await shop(1507);
    const answer = await pay(1003);
    expect(amountsOf(answer)).toEqual([1003, 0]);
    expect(await gift(store, giftCard)).toEqual({ balance: 504, held: 0 });
    expect((await store.get('/v1/payments')).body.data).toEqual([]);
  });

  it('takes gift cards in their order, an empty one too', async () => {
    const { store, giftCard, card } = await shop(2503);
    const empty = await store.giftCard(9);
    await store.create('/v1/checkouts', order(9, [giftTender(empty)]));
    const tenders = [giftTender(giftCard), giftTender(empty), cardTender(card)];
    expect(amountsOf(await store.post('/v1/checkouts', order(10_007, tenders)))).toEqual([2503, 0, 7504]);
  });

  it('has the gift value back by the time that a decline arrives', async () => {
    const { store, giftCard, pay } = await shop(2001, 17);
    const { status, body } = await pay(5003);
    expect([status, body.code, body.checkout.status]).toEqual([402, 'insufficient_funds', 'failed']);
    expect(body.checkout.tenders.map(({ failureCode }) => failureCode)).toEqual([undefined, 'insufficient_funds']);
    expect((await store.post('/v1/checkouts', order(2001, [giftTender(giftCard)]))).body.paid).toBe(true);
  });

  it('holds nothing when the tenders fall short, and says which tender failed', async () => {
    const { store, giftCard, card } = await shop(2001);
    const short = await store.post('/v1/checkouts', order(5003, [giftTender(giftCard)]));
    expect([short.status, short.body.code]).toEqual([402, 'insufficient_tender']);
    const tenders = [cardTender(card), giftTender(giftCard), giftTender({ code: 'NO-SUCH-CODE-1234' })];
    const { checkout } = (await store.post('/v1/checkouts', order(5003, tenders))).body;
    expect(checkout.tenders.map(({ failureCode }) => failureCode)).toEqual([
      undefined,
      undefined,
      'gift_card_not_found',
    ]);
    expect(await gift(store, giftCard)).toEqual({ balance: 2001, held: 0 });
  });

  it.each([
    ['JPY', 107],
    ['USD', 10_007],
    ['KWD', 1234],
    ['HUF', 12_345],
  ])('takes the same integer at the bank: %s %i', async (currency, amount) => {
    const { store, card } = await shop(1, 50_021, { currency });
    await store.create('/v1/checkouts', { amount, currency: currency.toLowerCase(), tenders: [cardTender(card)] });
    expect(await bank(card)).toEqual({ balance: 50_021 - amount, held: 0 });
  });

  it('charges once for one key sent 50 times at once', async () => {
    const { card, pay } = await shop(1001);
    const answers = await Promise.all(Array.from({ length: 50 }, () => pay(5003, {}, { key: 'once' })));
    const last = await pay(5003, {}, { key: '"once"' });
    expect([last.status, last.headers['idempotent-replayed']]).toEqual([201, 'true']);
    for (const { status, body, text } of answers)
      expect(status === 409 ? body.code : text).toBe(status === 409 ? 'request_in_progress' : last.text);
    expect(await bank(card)).toEqual({ balance: 100_000 - 4002, held: 0 });
  });

  it('pays a reference once at each location, whatever the key', async () => {
    const { store, card, pay } = await shop(1);
    await store.post('/v1/checkouts', order(5003, [cardTender({ token: 'tok_none' })], { reference: 'r-7' }));
    const answers = await Promise.all([1, 2, 3, 4].map(() => pay(5003, { reference: 'r-7' })));
    expect(statusesOf(answers)).toEqual([201, 409, 409, 409]);
    const checkoutId = answers.find(({ status }) => status === 201).body.id;
    expect((await pay(5003, { reference: 'r-7' })).body).toMatchObject({ code: 'already_paid', checkoutId });
    expect(await bank(card)).toEqual({ balance: 100_000 - 5002, held: 0 });
    expect((await pay(5003, { reference: 'r-7', location: 'Leeds' })).status).toBe(201);
  });

  it('books cash to its own account', async () => {
    const { store, card, tenders } = await shop(1001);
    const cash = { type: 'external', method: 'cash', amount: 2003 };
    expect(amountsOf(await store.post('/v1/checkouts', order(5003, [cash, ...tenders])))).toEqual([2003, 1001, 1999]);
    expect(await bank(card)).toEqual({ balance: 100_000 - 1999, held: 0 });
    await expectLedger(store, { sales: -5003, processor_receivable: 1999 });
  });

  it('waits for a challenge with its gift cards held, and then completes', async () => {
    const { store, giftCard } = await shop(1001);
    const card = await store.bankCard(9001, { challenge: true });
    const pay = () =>
      store.post('/v1/checkouts', order(5003, [giftTender(giftCard), cardTender(card)]), { key: '3ds' });
    const { status, body } = await pay();
    expect([status, body.status, body.paid, (await pay()).status]).toEqual([202, 'requires_action', false, 202]);
    expect(await gift(store, giftCard)).toEqual({ balance: 1001, held: 1001 });
    await stack.admin.create(`/v1/sandbox/challenges/${body.nextAction.paymentId}`, { outcome: 'pass' });
    await eventually(async () => expect((await pay()).body).toMatchObject({ id: body.id, paid: true }));
  });

  it('is found by reference, amount, status and last four, and counted in the summary', async () => {
    const { store, giftCard, card, pay } = await shop(1001);
    const { body: split } = await pay(2178, { reference: "50% o'clock" });
    const { body: plain } = await store.post('/v1/checkouts', order(307, [cardTender(card)]));
    const { checkout: failed } = (await store.post('/v1/checkouts', order(999_999, [cardTender(card)]))).body;
    const find = async (query) =>
      (await store.get(`/v1/checkouts?${new URLSearchParams(query)}`)).body.data.map(({ id }) => id);

    expect(await find({})).toEqual([failed.id, plain.id, split.id]);
    expect(await find({ reference: "50% o'clock" })).toEqual([split.id]);
    expect(await find({ amount: 307 })).toEqual([plain.id]);
    expect(await find({ status: 'failed' })).toEqual([failed.id]);
    expect(await find({ last4: giftCard.last4.toLowerCase() })).toEqual([split.id]);
    expect(await find({ to: '2020-01-01' })).toEqual([]);
    const { data } = (await store.get('/v1/checkouts/summary?period=day')).body;
    const sum = (name) => data.reduce((total, bucket) => total + bucket[name], 0);
    expect([data.length, sum('approved'), sum('declined'), sum('volume')]).toEqual([24, 2, 1, 2178 + 307]);
  });
});

describe('a cart', () => {
  const lines = (unitAmount) => [
    { description: 'Tea', quantity: 3, unitAmount },
    { description: 'Coupon', quantity: 1, unitAmount: -50 },
  ];

  it('refuses a stale writer, and is never charged at a total that the shopper did not see', async () => {
    const { store, card } = await shop(1);
    const { body: cart, headers } = await store.post('/v1/carts', { currency: 'USD', lines: lines(351) });
    const rewrite = (ifMatch) =>
      store.put(
        `/v1/carts/${cart.id}`,
        { currency: 'USD', lines: lines(401) },
        { headers: ifMatch && { 'if-match': ifMatch } },
      );
    const pay = (cartVersion, token = card.token) =>
      store.post('/v1/checkouts', { cartId: cart.id, cartVersion, tenders: [cardTender({ token })] });

    expect([cart.total, cart.version, (await rewrite(undefined)).status]).toEqual([1003, 1, 428]);
    expect(statusesOf(await Promise.all([rewrite(headers.etag), rewrite(headers.etag)]))).toEqual([200, 412]);
    expect((await pay(1)).body.code).toBe('cart_changed');
    expect((await pay(2, 'tok_none')).status).toBe(402);
    expect(statusesOf(await Promise.all([pay(2), pay(2)]))).toEqual([201, 409]);
    expect((await rewrite('"2"')).body.code).toBe('already_paid');
    expect(await bank(card)).toEqual({ balance: 100_000 - 1153, held: 0 });
  });
});

describe('manual capture', () => {
  it('takes part from the gift card first, and frees the rest', async () => {
    const { store, giftCard, card, pay } = await shop(2011);
    const { body } = await pay(5037, { capture: 'manual' });
    expect(body).toMatchObject({ status: 'authorized', paid: false, captureBefore: expect.any(String) });
    expect([await gift(store, giftCard), await bank(card)]).toEqual([
      { balance: 2011, held: 2011 },
      { balance: 100_000, held: 3026 },
    ]);
    expect((await store.post(`/v1/checkouts/${body.id}/capture`, { amount: 5038 })).status).toBe(409);

    const captured = await store.post(`/v1/checkouts/${body.id}/capture`, { amount: 3001 });
    expect([captured.status, captured.body.amountCaptured, captured.body.paid]).toEqual([200, 3001, true]);
    expect([await gift(store, giftCard), await bank(card)]).toEqual([
      { balance: 0, held: 0 },
      { balance: 100_000 - 990, held: 0 },
    ]);
    expect((await store.post(`/v1/checkouts/${body.id}/refunds`, { amount: 3002 })).body.code).toBe(
      'refund_exceeds_captured',
    );
  });

  it('frees the whole card when the gift card covers the capture', async () => {
    const { store, giftCard, card, pay } = await shop(2011);
    await store.create(`/v1/checkouts/${(await pay(5037, { capture: 'manual' })).body.id}/capture`, { amount: 1003 });
    expect([await gift(store, giftCard), await bank(card)]).toEqual([
      { balance: 1008, held: 0 },
      { balance: 100_000, held: 0 },
    ]);
  });

  it.each([
    ['capture', 'capture'],
    ['capture', 'cancel'],
    ['cancel', 'capture'],
  ])('has one winner between %s and %s, which every tender follows', async (...actions) => {
    const { store, giftCard, card, pay } = await shop(401);
    const { id } = (await pay(1003, { capture: 'manual' })).body;
    const answers = await Promise.all(actions.map((action) => store.post(`/v1/checkouts/${id}/${action}`)));
    expect(statusesOf(answers)).toEqual([200, 409]);
    const { paid } = answers.find(({ status }) => status === 200).body;
    expect([await gift(store, giftCard), await bank(card)]).toEqual([
      { balance: paid ? 0 : 401, held: 0 },
      { balance: paid ? 100_000 - 602 : 100_000, held: 0 },
    ]);
  });

  it('gives every tender back when the authorization expires', async () => {
    const { store, giftCard, card, pay } = await shop(401);
    const { id } = (await pay(1003, { capture: 'manual' })).body;
    await stack.sql('checkout', `UPDATE jobs SET due_at = now() WHERE id = $1`, [`ExpireAuthorization ${id}`]);
    await eventually(async () =>
      expect((await store.get(`/v1/checkouts/${id}`)).body).toMatchObject({
        status: 'canceled',
        failureCode: 'authorization_expired',
      }),
    );
    expect([(await gift(store, giftCard)).held, (await bank(card)).held]).toEqual([0, 0]);
  });
});

describe('a cancellation', () => {
  const cancelKey = (store, idempotencyKey) => store.post('/v1/checkouts/cancellations', { idempotencyKey });

  it('forestalls a checkout that has not arrived', async () => {
    const { store, card, pay } = await shop(1001);
    expect((await cancelKey(store, 'late')).body.status).toBe('canceled');
    const { status, body } = await pay(5003, {}, { key: 'late' });
    expect([status, body.code]).toEqual([402, 'canceled']);
    expect(await bank(card)).toEqual({ balance: 100_000, held: 0 });
  });

  it('undoes a checkout that was paid, and frees its reference', async () => {
    const { store, giftCard, card, pay } = await shop(1001);
    const { id } = (await pay(5003, { reference: 'r-1' }, { key: 'unseen' })).body;
    expect((await cancelKey(store, 'unseen')).body).toMatchObject({ id, status: 'canceled', paid: false });
    expect([(await gift(store, giftCard)).balance, (await bank(card)).balance]).toEqual([1001, 100_000]);
    await expectLedger(store, { gift_card_liability: -1001, processor_receivable: 0 });
    expect((await pay(5003, { reference: 'r-1' })).status).toBe(201);
  });

  it('reverses an approval that the bank gave unheard', async () => {
    const { store, giftCard, card, pay, setBank } = await shopAtOwnBank(1001);
    await setBank('drop_replies');
    const waitNot = { headers: { prefer: 'wait=0' } };
    const { status, body, headers } = await pay(5003, {}, waitNot);
    expect([status, body.status, body.paid, headers['retry-after']]).toEqual([202, 'processing', false, '1']);
    await eventually(async () => expect((await bank(card)).balance).toBe(100_000 - 4002));

    expect((await store.post(`/v1/checkouts/${body.id}/cancel`, undefined, waitNot)).status).toBe(202);
    await setBank('normal');
    await eventually(async () => expect((await store.get(headers.location)).body.status).toBe('canceled'));
    expect([await gift(store, giftCard), await bank(card)]).toEqual([
      { balance: 1001, held: 0 },
      { balance: 100_000, held: 0 },
    ]);
  });
});

describe('a refund', () => {
  const refunder =
    (store, { body }) =>
    (amount, more = {}) =>
      store.post(`/v1/checkouts/${body.id}/refunds`, { amount, ...more });

  it('lets exactly one of two that overlap succeed', async () => {
    const { store, card, pay } = await shop(1);
    const refund = refunder(store, await pay(10_001));
    expect(statusesOf(await Promise.all([refund(6001), refund(6001)]))).toEqual([201, 409]);
    expect((await bank(card)).balance).toBe(100_000 - 10_000 + 6000);
  });

  it('goes to the gift card first, and never past what was paid', async () => {
    const { store, giftCard, card, pay } = await shop(33);
    const checkout = await pay(100);
    const refund = refunder(store, checkout);
    expect((await refund(33)).body).toMatchObject({ status: 'succeeded', tenders: [{ index: 0, amount: 33 }] });
    expect((await refund(33, { reference: 'rma-1' })).body.tenders).toEqual([{ index: 1, amount: 33 }]);
    expect((await refund(33, { reference: 'rma-1' })).body.code).toBe('already_refunded');
    expect((await refund(34)).status).toBe(201);
    expect((await refund(1)).body.code).toBe('refund_exceeds_captured');
    expect([(await gift(store, giftCard)).balance, (await bank(card)).balance]).toEqual([33, 100_000]);
    expect((await store.get(`/v1/checkouts/${checkout.body.id}/refunds`)).body.data).toHaveLength(3);
    expect((await store.get(`/v1/checkouts/${checkout.body.id}`)).body.amountRefunded).toBe(100);
  });

  it('divides as told', async () => {
    const { store, giftCard, card, pay } = await shop(1001);
    const refund = refunder(store, await pay(5003));
    expect((await refund(7, { tenders: [{ index: 1, amount: 8 }] })).body.errors[0].field).toBe('tenders');
    expect((await refund(1002, { tenders: [{ index: 0, amount: 1002 }] })).body.code).toBe('refund_exceeds_captured');
    expect((await refund(707, { tenders: [{ index: 1, amount: 707 }] })).body.status).toBe('succeeded');
    expect([(await gift(store, giftCard)).balance, (await bank(card)).balance]).toEqual([0, 100_000 - 4002 + 707]);
  });

  it('of a sold gift card gives back only what is unspent, and takes that off the card', async () => {
    const { store, giftCard, card } = await shop(9001);
    const issueGiftCards = [{ amount: 5003 }];
    const withGift = await store.post('/v1/checkouts', order(5003, [giftTender(giftCard)], { issueGiftCards }));
    expect(withGift.body.errors[0].field).toBe('tenders');
    const sale = await store.post('/v1/checkouts', order(5003, [cardTender(card)], { issueGiftCards }));
    const [sold] = sale.body.issuedGiftCards;
    await expectLedger(store, { sales: 0, gift_card_liability: -9001 - 5003 });
    expect((await store.get(`/v1/checkouts/${sale.body.id}`)).text).not.toContain(sold.code);
    await store.create('/v1/checkouts', order(1001, [giftTender(sold)]));

    const refund = refunder(store, sale);
    expect((await refund(5003)).body).toMatchObject({ code: 'refund_exceeds_captured', refundable: 4002 });
    expect((await refund(4002)).body.status).toBe('succeeded');
    expect([await gift(store, sold), (await bank(card)).balance]).toEqual([{ balance: 0, held: 0 }, 100_000 - 1001]);
  });
});

describe("a till's sale", () => {
  const offline = { floorLimit: 5000, totalLimit: 50_000, maxAgeSeconds: 3600 };
  const saleOf = ({ token }, attemptKey) => ({
    attemptKey,
    amount: 1003,
    currency: 'USD',
    token,
    approvedAt: new Date().toISOString(),
  });

  it('adopts the charge of its online attempt, or closes the attempt and posts', async () => {
    const { store, card } = await shop(1, 1500, { offline });
    const attempt = (key) => store.post('/v1/checkouts', order(1003, [cardTender(card)]), { key });
    const playBack = (key) => store.post('/v1/offline/sales', saleOf(card, key));

    const { id } = (await attempt('charged')).body;
    expect((await playBack('charged')).body).toMatchObject({ id, paid: true });
    expect((await attempt('declined')).status).toBe(402);
    const posted = (await playBack('declined')).body;
    expect([posted.paid, posted.tenders[0].offline, (await playBack('declined')).body.id]).toEqual([
      true,
      true,
      posted.id,
    ]);
    expect((await playBack('delayed')).body.paid).toBe(true);
    expect((await attempt('delayed')).body.code).toBe('already_paid');
    await eventually(async () => expect((await bank(card)).balance).toBe(1500 - 3 * 1003));
  });

  it('is refused by a store that has not opted in', async () => {
    const { store, card } = await shop(1);
    expect((await store.post('/v1/offline/sales', saleOf(card, 'k'))).body.code).toBe('offline_not_enabled');
  });
});
