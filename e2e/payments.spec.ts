import { eventually, useStack } from '@holdfast/testing';
import { createHash } from 'node:crypto';

const stack = useStack();

async function shop(settings = {}, bank = {}) {
  const { id: bankId } = await stack.admin.create('/v1/bank/banks', { name: 'Gateway test bank', ...bank });
  const store = await stack.newStore({ bankId, ...settings });
  const currency = settings.currency ?? 'USD';
  return {
    store,
    bankId,
    pay: (card, amount, extra = {}, options = {}) =>
      store.post('/v1/payments', { amount, currency, token: card.token, ...extra }, options),
    setBank: (mode, extra = {}) => stack.admin.put('/v1/sandbox/bank', { mode, bankId, ...extra }),
  };
}

const atBank = async (card) => (await stack.admin.get(`/v1/bank/cards/${card.id}`)).body;

describe('direct card payments', () => {
  it.each([
    ['JPY', 107],
    ['USD', 10007],
    ['KWD', 1234],
  ])('takes exactly the amount in %s', async (currency, amount) => {
    const { store, pay } = await shop({ currency });
    const card = await store.bankCard(20_000);
    const paid = await pay(card, amount);
    expect(paid).toMatchObject({ status: 201, body: { status: 'captured', paid: true, amountCaptured: amount } });
    expect(paid.text).not.toContain(card.token);
    expect(await atBank(card)).toMatchObject({ balance: 20_000 - amount, held: 0 });
  });

  it('declines with the reason, and lets the reference be paid once after that', async () => {
    const { store, pay } = await shop();
    const card = await store.bankCard(1000);
    expect(await pay(card, 1001, { reference: 'a' })).toMatchObject({
      status: 402,
      body: { code: 'insufficient_funds', payment: { status: 'declined' } },
    });
    expect((await pay({ token: 'tok_nobody' }, 5)).body.code).toBe('card_not_found');
    expect((await pay({ token: '4242 4242 4242 4242' }, 5)).body.errors[0].field).toBe('token');
    const paid = await pay(card, 303, { reference: 'a' });
    expect(await pay(card, 303, { reference: 'a' })).toMatchObject({
      status: 409,
      body: { code: 'already_paid', paymentId: paid.body.id },
    });
    const listed = async (query) => (await store.get(`/v1/payments?${query}`)).body.data.map(({ status }) => status);
    expect(await listed('reference=a')).toEqual(['captured', 'declined']);
    expect(await listed('status=declined&offline=false')).toEqual(['declined', 'declined']);
    expect((await (await stack.newStore()).get(`/v1/payments/${paid.body.id}`)).status).toBe(404);
  });

  it('captures in part, once, and refunds no more than that', async () => {
    const { store, pay } = await shop();
    const card = await store.bankCard(20_000);
    const { body: payment } = await pay(card, 12_003, { capture: 'manual' });
    const path = `/v1/payments/${payment.id}`;
    expect(payment).toMatchObject({ status: 'authorized', paid: false, captureBefore: expect.any(String) });
    expect((await store.post(`${path}/capture`, { amount: 12_004 })).body.code).toBe('capture_exceeds_authorized');

    const twice = (route, body) => Promise.all([store.post(path + route, body), store.post(path + route, body)]);
    expect((await twice('/capture', { amount: 10_001 })).map(({ status }) => status).sort()).toEqual([200, 409]);
    expect(await atBank(card)).toMatchObject({ balance: 9999, held: 0 });
    expect((await store.post(`${path}/void`, {})).body.code).toBe('not_voidable');

    const refunds = await twice('/refunds', { amount: 6001 });
    expect(refunds.map(({ body }) => body.code ?? body.status).sort()).toEqual([
      'refund_exceeds_captured',
      'succeeded',
    ]);
    expect((await atBank(card)).balance).toBe(16_000);
    expect((await store.get(`${path}/refunds`)).body.data).toHaveLength(1);
  });

  it('shows a refund that the bank refuses as failed, and frees its amount', async () => {
    const { store, pay, setBank } = await shop();
    const { body: payment } = await pay(await store.bankCard(2000), 1003);
    await setBank('normal', { refuseRefunds: true });
    expect((await store.post(`/v1/payments/${payment.id}/refunds`, { amount: 1003 })).body.status).toBe('failed');
    expect((await store.get(`/v1/payments/${payment.id}`)).body).toMatchObject({ amountRefundable: 1003 });
  });

  it('frees a hold when it is voided, or when it expires', async () => {
    const { store, pay } = await shop({}, { authorizationSeconds: 2 });
    const card = await store.bankCard(5000);
    const [first, second] = await Promise.all([1003, 2001].map((amount) => pay(card, amount, { capture: 'manual' })));
    expect((await store.post(`/v1/payments/${first.body.id}/void`, {})).body.status).toBe('voided');
    await eventually(async () =>
      expect((await store.get(`/v1/payments/${second.body.id}`)).body.status).toBe('voided'),
    );
    expect((await store.post(`/v1/payments/${second.body.id}/capture`, {})).body.code).toBe('authorization_expired');
    expect(await atBank(card)).toMatchObject({ balance: 5000, held: 0 });
  });

  it.each([
    ['pass', 201, 997],
    ['fail', 402, 2000],
  ])('waits for a challenge that the holder will %s', async (outcome, status, balance) => {
    const { store, pay } = await shop();
    const card = await store.bankCard(2000, { challenge: true });
    const waiting = await pay(card, 1003, {}, { key: 'k' });
    expect(waiting).toMatchObject({ status: 202, body: { status: 'requires_action' } });
    await stack.admin.post(waiting.body.nextAction.url, { outcome });
    await eventually(async () => expect((await pay(card, 1003, {}, { key: 'k' })).status).toBe(status));
    expect((await atBank(card)).balance).toBe(balance);
  });

  it('names the risk check that refused, and counts velocity exactly', async () => {
    const { store, pay } = await shop({ risk: { ticketLimit: 300_000, velocityLimit: 3, maxFraudScore: 50 } });
    const card = await store.bankCard(1_000_000);
    expect((await pay(card, 300_001)).body).toMatchObject({ code: 'risk_declined', riskCheck: 'ticket_limit' });
    expect((await pay(card, 300_000)).body).toMatchObject({ code: 'risk_declined', riskCheck: 'fraud_score' });
    const burst = await Promise.all(Array.from({ length: 12 }, () => pay(card, 101, { shopperId: 'ada' })));
    expect(burst.filter(({ status }) => status === 201)).toHaveLength(3);
    expect(burst.filter(({ body }) => body.riskCheck === 'velocity')).toHaveLength(9);
    expect((await atBank(card)).balance).toBe(1_000_000 - 303);
  });
});

describe('a bank outage', () => {
  it.concurrent('retries a lost answer under the same bank key', async () => {
    const { store, pay, setBank } = await shop();
    const card = await store.bankCard(5000);
    await setBank('drop_replies');
    const paying = pay(card, 1003, {}, { headers: { prefer: 'wait=60' } });
    await eventually(async () => expect((await atBank(card)).balance).toBe(3997));
    await setBank('normal');
    const paid = await paying;
    expect([paid.status, (await atBank(card)).balance]).toEqual([201, 3997]);
    const { data } = (await store.get(`/v1/payments/${paid.body.id}/timeline`)).body;
    expect(data.find(({ type }) => type === 'PaymentCaptured').data.retries).toBeGreaterThan(0);
    expect(data.map(({ service }) => service)).toContain('bank');
  });

  it.concurrent('takes the answer of a bank that is slower than the timeout', async () => {
    const { store, pay, setBank } = await shop();
    const card = await store.bankCard(5000);
    await setBank('slow', { latencyMs: 2800 });
    const paid = await pay(card, 1003, {}, { headers: { prefer: 'wait=60' } });
    expect([paid.status, (await atBank(card)).balance]).toEqual([201, 3997]);
  });

  it.concurrent(
    'opens the breaker, stands in within the limits, and plays back once when the bank returns',
    async () => {
      const offline = { floorLimit: 2000, totalLimit: 6000, maxAgeSeconds: 3600 };
      const { store, bankId, pay, setBank } = await shop({ offline });
      const strict = await stack.newStore({ bankId });
      const [sent, rich, poor, stolen] = await Promise.all([10_000, 10_000, 100, 10_000].map((n) => store.bankCard(n)));
      const breaker = async () =>
        (await stack.admin.get('/v1/breakers')).body.data.find((one) => one.bankId === bankId);
      const statusOf = async ({ body }) => (await store.get(`/v1/payments/${body.id}`)).body.status;

      const before = (await store.get('/v1/offline/policy')).body;
      expect(before.limits).toMatchObject(offline);
      await stack.admin.post(`/v1/bank/cards/${stolen.id}/report`, { reason: 'stolen' });
      await eventually(async () => {
        const { listed } = (await store.get(`/v1/offline/policy?cursor=${before.nextCursor}`)).body;
        expect(listed).toContain(createHash('sha256').update(stolen.token).digest('hex'));
      });

      await setBank('drop_replies');
      const noWait = { headers: { prefer: 'wait=0' } };
      const unanswered = await Promise.all(Array.from({ length: 8 }, () => pay(sent, 101, {}, noWait)));
      await eventually(async () => expect(await statusOf(unanswered[0])).toBe('unknown'));
      expect((await breaker()).state).not.toBe('closed');

      const refused = await strict.post('/v1/payments', { amount: 5, currency: 'USD', token: rich.token });
      expect(refused.body.code).toBe('bank_unavailable');
      expect((await pay(stolen, 5)).body.code).toBe('card_lost_or_stolen');
      expect((await pay(rich, 2001)).body.code).toBe('bank_unavailable');
      const [overdrawn, lost, shrunk, canceled] = await Promise.all(
        [poor, { token: 'tok_nobody' }, rich, rich].map((card) => pay(card, 1003)),
      );
      expect(overdrawn).toMatchObject({ status: 201, body: { status: 'queued', paid: true, offline: true } });
      expect((await store.post(`/v1/payments/${shrunk.body.id}/refunds`, { amount: 3 })).body.status).toBe('succeeded');
      expect((await store.post(`/v1/payments/${canceled.body.id}/void`, {})).body.status).toBe('voided');
      const rush = await Promise.all(Array.from({ length: 10 }, () => pay(rich, 997)));
      expect(rush.filter(({ status }) => status === 201)).toHaveLength(3);
      expect((await store.get('/v1/offline/queue')).body).toMatchObject({
        depth: 6,
        exposure: 5997,
        oldestApprovedAt: expect.any(String),
      });
      expect(await stack.metrics('gateway')).toMatch(
        new RegExp(`^holdfast_offline_queue_depth{store="${store.id}".* 6$`, 'm'),
      );

      await setBank('normal');
      await eventually(async () => {
        expect((await store.get('/v1/offline/queue')).body).toMatchObject({
          depth: 0,
          exposure: 0,
          losses: 1,
          amountLost: 1003,
        });
        expect(await Promise.all(unanswered.map(statusOf))).toEqual(Array(8).fill('captured'));
      });
      expect((await breaker()).state).toBe('closed');
      expect(await Promise.all([sent, rich, poor].map(async (card) => (await atBank(card)).balance))).toEqual([
        10_000 - 808,
        10_000 - 1000 - 3 * 997,
        100 - 1003,
      ]);
      await eventually(async () => {
        const { data } = (await store.get('/v1/ledger/balances')).body;
        const balances = Object.fromEntries(data.map(({ account, balance }) => [account, balance]));
        expect(balances).toMatchObject({ offline_receivable: 0, offline_losses: 1003 });
      });
      expect((await store.post(`/v1/payments/${lost.body.id}/refunds`, { amount: 1 })).body.code).toBe(
        'payment_not_collected',
      );
    },
  );
});
