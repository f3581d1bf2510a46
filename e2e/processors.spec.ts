import { eventually, useStack } from '@holdfast/testing';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import Stripe from 'stripe';
import { CARDS, StripeAccount } from './stripe/account';
import { StripeStandIn } from './stripe/stand-in';

/** With a test-mode key the contract runs against Stripe itself, without the cases that need a fault or a browser. */
const realKey = process.env.STRIPE_TEST_KEY;
if (realKey && !realKey.startsWith('sk_test_')) throw new Error('STRIPE_TEST_KEY must be a test-mode secret key.');

const WEBHOOK_SECRET = 'whsec_contract';
const standIn = new StripeStandIn();
const scorer = createServer(async (request, response) => {
  const { shopperId } = await json(request);
  if (shopperId !== 'slow') response.end(JSON.stringify({ score: shopperId === 'crook' ? 91 : 7 }));
});
const env = { HOLDFAST_BANK_TIMEOUT_MS: '1000' };

beforeAll(async () => {
  await once(scorer.listen(0, '127.0.0.1'), 'listening');
  env.HOLDFAST_FRAUD_SCORER_URL = `http://127.0.0.1:${scorer.address().port}/`;
  const url = await standIn.start();
  if (!realKey) Object.assign(env, { HOLDFAST_STRIPE_URL: url, HOLDFAST_STRIPE_TIMEOUT_MS: '1000' });
});
const stack = useStack({ own: true, args: ['--replicas', '2'], env });
afterAll(() => {
  standIn.stop();
  scorer.close().closeAllConnections();
});

async function shopAt(settings) {
  const store = await stack.newStore(settings);
  const gift = await store.giftCard(2011);
  return {
    store,
    giftAvailable: async () => (await store.get(`/v1/gift-cards/${gift.id}`)).body.available,
    pay(token, extra = {}, options = {}) {
      const tenders = [
        { type: 'gift_card', code: gift.code },
        { type: 'card', token },
      ];
      return store.post('/v1/checkouts', { amount: 5037, currency: store.currency, tenders, ...extra }, options);
    },
  };
}

async function bankShop(settings = {}) {
  const { id: bankId } = await stack.admin.create('/v1/bank/banks', { name: 'Contract bank' });
  const shop = await shopAt({ bankId, ...settings });
  const { store } = shop;
  const cards = await Promise.all([store.bankCard(1e6), store.bankCard(1), store.bankCard(1e6, { challenge: true })]);
  const setMode = (mode) => stack.admin.put('/v1/sandbox/bank', { mode, bankId });
  return {
    ...shop,
    bankId,
    setMode,
    cards: { good: cards[0].token, poor: cards[1].token, challenged: cards[2].token },
    async money() {
      const now = await Promise.all(cards.map(async ({ id }) => (await stack.admin.get(`/v1/bank/cards/${id}`)).body));
      const total = (name) => now.reduce((sum, card) => sum + card[name], 0);
      return { taken: 2_000_001 - total('balance'), held: total('held') };
    },
    answerChallenge: ({ url }, passes) => stack.admin.post(url, { outcome: passes ? 'pass' : 'fail' }),
    loseAnswers: () => setMode('drop_replies'),
    loseRequests: () => setMode('down'),
    heal: () => setMode('normal'),
  };
}

async function stripeShop(settings = {}) {
  const account = new StripeAccount();
  const secretKey = realKey ?? standIn.issueKey(account);
  const shop = await shopAt({ stripe: { secretKey, webhookSecret: WEBHOOK_SECRET }, ...settings });
  const sendEvent = (type, object, secret = WEBHOOK_SECRET) => {
    const payload = JSON.stringify({ id: 'evt_1', object: 'event', type, data: { object } }, null, 2);
    const headers = { 'stripe-signature': Stripe.webhooks.generateTestHeaderString({ payload, secret }) };
    return stack.caller().post(`/v1/stripe/webhooks/${shop.store.id}`, payload, { key: null, headers });
  };
  async function atStripe() {
    if (!realKey) return account;
    const stripe = new Stripe(realKey, { telemetry: false });
    const ids = (await shop.store.get('/v1/payments')).body.data.flatMap((payment) => payment.processorReference ?? []);
    const refunds = await Promise.all(ids.map(async (id) => (await stripe.refunds.list({ payment_intent: id })).data));
    return { intents: await Promise.all(ids.map((id) => stripe.paymentIntents.retrieve(id))), refunds: refunds.flat() };
  }
  return {
    ...shop,
    account,
    secretKey,
    sendEvent,
    cards: CARDS,
    async money() {
      const { intents, refunds } = await atStripe();
      const sum = (items, name) => items.reduce((total, item) => total + item[name], 0);
      return {
        taken:
          sum(intents, 'amount_received') -
          sum(
            refunds.filter(({ status }) => status !== 'failed'),
            'amount',
          ),
        held: sum(
          intents.filter(({ status }) => status === 'requires_capture'),
          'amount',
        ),
      };
    },
    answerChallenge: ({ clientSecret }, passes) =>
      sendEvent(
        `payment_intent.${passes ? 'succeeded' : 'payment_failed'}`,
        account.answerChallenge(clientSecret, passes),
      ),
    loseAnswers: () => standIn.fail(account, /confirm|POST \/v1\/refunds/, 'hang', Infinity),
    loseRequests: () => standIn.fail(account, /confirm/, 'black_hole', Infinity),
    heal: () => standIn.heal(account),
  };
}

const NO_WAIT = { key: 'k', headers: { prefer: 'wait=0' } };
const finalOf = (repeat) =>
  eventually(async () => {
    const answer = await repeat();
    expect([201, 402]).toContain(answer.status);
    return answer;
  });

describe.each([
  ['the bank', bankShop, it.concurrent],
  ['Stripe', stripeShop, realKey ? it.skip : it.concurrent],
])('the processor contract, at %s', (_name, openShop, itStaged) => {
  it('charges the remainder of a split checkout, and refunds it in parts', async () => {
    const { store, pay, cards, money, giftAvailable } = await openShop();
    const paid = await pay(cards.good);
    expect(paid).toMatchObject({ status: 201, body: { paid: true, tenders: [{ amount: 2011 }, { amount: 3026 }] } });
    expect(await money()).toEqual({ taken: 3026, held: 0 });
    for (const amount of [2500, 537])
      expect((await store.post(`/v1/checkouts/${paid.body.id}/refunds`, { amount })).body.status).toBe('succeeded');
    expect([await money(), await giftAvailable()]).toEqual([{ taken: 2000, held: 0 }, 2011]);
  });

  it('declines, and gives the gift card back', async () => {
    const { pay, cards, money, giftAvailable } = await openShop();
    expect(await pay(cards.poor)).toMatchObject({ status: 402, body: { code: 'insufficient_funds' } });
    expect((await pay('pm_nobody')).body.code).toBe('card_not_found');
    expect([await money(), await giftAvailable()]).toEqual([{ taken: 0, held: 0 }, 2011]);
  });

  it('holds, and then voids or captures in part', async () => {
    const { store, pay, cards, money } = await openShop();
    const first = await pay(cards.good, { capture: 'manual' });
    expect(await money()).toEqual({ taken: 0, held: 3026 });
    expect((await store.post(`/v1/checkouts/${first.body.id}/cancel`, {})).body.status).toBe('canceled');
    const second = await pay(cards.good, { capture: 'manual' });
    expect((await store.post(`/v1/checkouts/${second.body.id}/capture`, { amount: 3014 })).status).toBe(200);
    expect(await money()).toEqual({ taken: 1003, held: 0 });
  });

  it('closes a challenge that is canceled', async () => {
    const { store, pay, cards, money, giftAvailable, answerChallenge } = await openShop();
    const waiting = await pay(cards.challenged);
    expect(waiting).toMatchObject({ status: 202, body: { status: 'requires_action' } });
    expect((await store.post(`/v1/checkouts/${waiting.body.id}/cancel`, {})).body.status).toBe('canceled');
    await Promise.allSettled([(async () => answerChallenge(waiting.body.nextAction, true))()]);
    expect([await money(), await giftAvailable()]).toEqual([{ taken: 0, held: 0 }, 2011]);
  });

  for (const passes of [true, false])
    itStaged(`keeps the gift hold through a challenge that ${passes ? 'passes' : 'fails'}`, async () => {
      const { pay, cards, money, giftAvailable, answerChallenge } = await openShop();
      const { body } = await pay(cards.challenged, {}, { key: 'k' });
      expect([body.status, await giftAvailable()]).toEqual(['requires_action', 0]);
      expect((await answerChallenge(body.nextAction, passes)).status).toBe(200);
      expect((await finalOf(() => pay(cards.challenged, {}, NO_WAIT))).status).toBe(passes ? 201 : 402);
      expect([(await money()).taken, await giftAvailable()]).toEqual(passes ? [3026, 0] : [0, 2011]);
    });

  itStaged('charges once when the answer to an approval is lost', async () => {
    const { pay, cards, money, loseAnswers, heal } = await openShop();
    await loseAnswers();
    expect((await pay(cards.good, {}, NO_WAIT)).status).toBe(202);
    await eventually(async () => expect((await money()).taken).toBe(3026));
    await heal();
    expect((await finalOf(() => pay(cards.good, {}, NO_WAIT))).status).toBe(201);
    expect((await money()).taken).toBe(3026);
  });

  itStaged('reverses an approval that the merchant canceled unheard', async () => {
    const { store, pay, cards, money, giftAvailable, loseAnswers, heal } = await openShop();
    await loseAnswers();
    const { body } = await pay(cards.good, {}, NO_WAIT);
    await eventually(async () => expect((await money()).taken).toBe(3026));
    await store.post(`/v1/checkouts/${body.id}/cancel`, {}, { headers: NO_WAIT.headers });
    await heal();
    await eventually(async () => expect((await store.get(`/v1/checkouts/${body.id}`)).body.status).toBe('canceled'));
    expect([(await money()).taken, await giftAvailable()]).toEqual([0, 2011]);
  });

  itStaged('fails a payment only once the processor has shut it out', async () => {
    const { store, pay, cards, money, giftAvailable, loseRequests, heal } = await openShop();
    await loseRequests();
    await pay(cards.good, {}, NO_WAIT);
    await eventually(async () =>
      expect((await store.get('/v1/payments')).body.data[0].status).toMatch(/unknown|declined/),
    );
    await heal();
    expect((await finalOf(() => pay(cards.good, {}, NO_WAIT))).body.code).toBe('bank_unavailable');
    expect([(await money()).taken, await giftAvailable()]).toEqual([0, 2011]);
  });

  itStaged('refunds once when the answer to a refund is lost', async () => {
    const { store, pay, cards, money, loseAnswers, heal, account } = await openShop();
    const { body } = await pay(cards.good);
    await loseAnswers();
    const refund = () => store.post(`/v1/checkouts/${body.id}/refunds`, { amount: 3014 }, NO_WAIT);
    await refund();
    await eventually(async () => expect((await money()).taken).toBe(2023));
    standIn.pruneKeys(account);
    await heal();
    expect((await finalOf(refund)).body.status).toBe('succeeded');
    expect((await money()).taken).toBe(2023);
  });
});

(realKey ? describe.skip : describe)('Stripe', () => {
  it.concurrent.each(['429', '500', 'reset'])('charges once through a %s', async (fault) => {
    const { pay, account, money } = await stripeShop();
    standIn.fail(account, /confirm/, fault, 2);
    expect((await finalOf(() => pay(CARDS.good, {}, NO_WAIT))).status).toBe(201);
    expect([account.intents.length, (await money()).taken]).toEqual([1, 3026]);
  });

  it.concurrent('cancels a failed challenge at Stripe, found by polling alone', async () => {
    const { pay, account } = await stripeShop();
    const { body } = await pay(CARDS.challenged, {}, { key: 'k' });
    const intent = account.answerChallenge(body.nextAction.clientSecret, false);
    expect((await finalOf(() => pay(CARDS.challenged, {}, NO_WAIT))).body.code).toBe('card_declined');
    expect(intent.status).toBe('canceled');
  });

  it('lets the gift card give less, to leave the minimum charge', async () => {
    const { pay, giftAvailable } = await stripeShop();
    expect((await pay(CARDS.good, { amount: 2031 })).body.tenders).toMatchObject([{ amount: 1981 }, { amount: 50 }]);
    expect(await giftAvailable()).toBe(30);
  });

  it("uses Stripe's units, and never rounds", async () => {
    const iceland = await stripeShop({ currency: 'ISK' });
    await iceland.pay(CARDS.good);
    expect((await iceland.money()).taken).toBe(302_600);
    const kuwait = await stripeShop({ currency: 'KWD' });
    expect(await kuwait.store.post('/v1/payments', { amount: 3026, currency: 'KWD', token: CARDS.good })).toMatchObject(
      {
        status: 402,
        body: { detail: expect.stringContaining('multiples of 10') },
      },
    );
    expect((await kuwait.pay(CARDS.good)).body.tenders).toMatchObject([{ amount: 2007 }, { amount: 3030 }]);
    expect((await kuwait.money()).taken).toBe(3030);
  });

  it('follows a refund from pending to succeeded to failed, on signed events only', async () => {
    const { store, account, sendEvent } = await stripeShop();
    const { id } = await store.create('/v1/payments', { amount: 1003, currency: 'USD', token: CARDS.slowToRefund });
    const pending = await store.post(`/v1/payments/${id}/refunds`, { amount: 503 });
    expect(pending).toMatchObject({ status: 202, body: { status: 'pending' } });
    const becomes = (status) =>
      eventually(async () => expect((await store.get(pending.headers.location)).body.status).toBe(status));
    await sendEvent('refund.updated', Object.assign(account.refunds[0], { status: 'succeeded' }));
    await becomes('succeeded');

    const failed = account.failRefund(account.refunds[0]);
    expect((await sendEvent('refund.failed', failed, 'whsec_other')).status).toBe(400);
    await sendEvent('refund.failed', failed);
    await becomes('failed');
    expect((await store.get(`/v1/payments/${id}`)).body).toMatchObject({ amountRefunded: 0, amountRefundable: 1003 });
  });

  it('brings fees, payouts and disputes to the ledger, over several pages', async () => {
    const { store, pay, account } = await stripeShop();
    const { body } = await pay(CARDS.good);
    await store.post(`/v1/checkouts/${body.id}/refunds`, { amount: 2514 });
    for (let count = 0; count < 120; count++) account.book('fee', -2, 'usd', null);
    account.book('dispute', -1003, 'usd', { id: 'dp_1', object: 'dispute' }, 150);
    account.book('payout', -701, 'usd', { id: 'po_1', object: 'payout' });
    const [{ id }] = (await store.get('/v1/accounts')).body.data;
    await store.post(`/v1/accounts/${id}/refresh`, {});
    await eventually(async () => {
      const { data } = (await store.get('/v1/ledger/balances')).body;
      expect(Object.fromEntries(data.map(({ account, balance }) => [account, balance]))).toMatchObject({
        processor_fees: 31 + 240 + 150,
        disputes: 1003,
        payouts_in_transit: 701,
        processor_receivable: 3026 - 503 - 421 - 1003 - 701,
      });
    });
    const rows = (await store.get(`/v1/accounts/${id}/transactions?limit=500`)).body.data;
    expect(rows.find(({ amount }) => amount === 3026).reference).toBe(body.tenders[1].paymentId);
  });

  it('keeps the secret key out of sight, and refunds with the new one after it is rolled', async () => {
    const { store, pay, account, secretKey, money } = await stripeShop();
    const { body } = await pay(CARDS.good);
    const rolled = standIn.issueKey(account);
    expect((await pay(CARDS.good)).body).toMatchObject({
      code: 'bank_unavailable',
      detail: expect.stringContaining('secret key'),
    });
    const updated = await stack.admin.patch(`/v1/stores/${store.id}`, { stripe: { secretKey: rolled } });
    expect((await store.post(`/v1/checkouts/${body.id}/refunds`, { amount: 5037 })).body.status).toBe('succeeded');
    expect((await money()).taken).toBe(0);

    const events = await Promise.all(
      ['merchant', 'gateway', 'checkout'].map((name) => stack.sql(name, 'SELECT data FROM events')),
    );
    const seen = updated.text + JSON.stringify(events) + stack.logs();
    expect([secretKey, rolled, WEBHOOK_SECRET].filter((secret) => seen.includes(secret))).toEqual([]);
    const offline = { floorLimit: 1, totalLimit: 1, maxAgeSeconds: 1 };
    expect((await stack.admin.patch(`/v1/stores/${store.id}`, { offline })).body.errors[0].field).toBe('offline');
  });
});

describe('two gateways', () => {
  it('share one velocity count, and ask the fraud scorer under a deadline', async () => {
    const { store, cards, money } = await bankShop({ risk: { velocityLimit: 5, maxFraudScore: 90 } });
    const pay = (shopperId) =>
      store.post('/v1/payments', { amount: 101, currency: 'USD', token: cards.good, shopperId });
    const [crook, slow] = await Promise.all([pay('crook'), pay('slow')]);
    expect(crook.body).toMatchObject({ riskCheck: 'fraud_score', detail: expect.stringContaining('91') });
    expect(slow.body).toMatchObject({ riskCheck: 'fraud_score', detail: expect.stringContaining('within 1000 ms') });
    const burst = await Promise.all(Array.from({ length: 30 }, () => pay('ada')));
    expect(burst.filter(({ body }) => body.fraudScore === 7)).toHaveLength(5);
    expect((await money()).taken).toBe(505);
  });

  it('share one offline limit, and play each payment back once while new ones arrive', async () => {
    const offline = { floorLimit: 2000, totalLimit: 20 * 1003, maxAgeSeconds: 3600 };
    const { store, cards, money, bankId, setMode } = await bankShop({ offline });
    const pay = (amount, token, options) => store.post('/v1/payments', { amount, currency: 'USD', token }, options);
    await setMode('down');
    await Promise.all(Array.from({ length: 20 }, () => pay(5, cards.poor, { headers: NO_WAIT.headers })));
    await eventually(async () => {
      const open = (await stack.metrics('gateway')).match(
        new RegExp(`^holdfast_breaker_open{bank="${bankId}".* 1$`, 'gm'),
      );
      expect(open).toHaveLength(2);
    });
    const rush = await Promise.all(Array.from({ length: 50 }, () => pay(1003, cards.good)));
    expect(rush.filter(({ body }) => body.status === 'queued')).toHaveLength(20);

    await setMode('normal');
    await eventually(async () => expect((await pay(2001, cards.good)).status).toBe(201));
    await eventually(async () => expect((await store.get('/v1/offline/queue')).body.depth).toBe(0));
    expect((await money()).taken).toBe(20 * 1003 + 2001);
  });
});

it('leaves the audit clean', async () => {
  const audit = await eventually(async () => {
    const { body } = await stack.admin.get('/v1/audit');
    expect(body.settled).toBe(true);
    return body;
  });
  expect(audit.checks.filter(({ ok }) => !ok)).toEqual([]);
});
