import { Wiretap } from '@holdfast/chaos';
import { eventually, useStack } from '@holdfast/testing';
import { createHash, randomUUID } from 'node:crypto';
import { Client } from 'pg';

const stack = useStack({ own: true });
let wiretap: Wiretap, store;
const confirmed: string[] = [];
beforeAll(async () => {
  store = await stack.newStore({ offline: { floorLimit: 1, totalLimit: 1, maxAgeSeconds: 1 } });
  wiretap = await Wiretap.open(stack);
  wiretap.connection.subscribe('holdfast.confirm.test', {
    callback: (_error, message) => void confirmed.push(...message.json()),
  });
});
afterAll(() => wiretap.close());

/** A bus message whose effects can be seen: each item puts a card on the gateway's list. */
function reports(items: { token: string; reason?: string }[], { id = `msg_${randomUUID()}`, source = 'test' } = {}) {
  const events = items.map((item, index) => ({
    specversion: '1.0',
    id: `${id}.${index}`,
    source,
    type: 'CardReported',
    time: new Date().toISOString(),
    traceparent: `00-${'a'.repeat(32)}-${'b'.repeat(16)}-00`,
    correlationid: id,
    data: { bankId: 'bnk_default', reason: 'lost', ...item },
  }));
  return { id, subject: `holdfast.to.gateway.message.${source}`, text: JSON.stringify(events) };
}

async function deliver(message): Promise<void> {
  confirmed.length = 0;
  wiretap.repeat(message);
  await eventually(() => expect(confirmed).toContain(message.id));
}

async function areListed(...tokens: string[]): Promise<boolean[]> {
  const { listed } = (await store.get('/v1/offline/policy')).body;
  return tokens.map((token) => listed.includes(createHash('sha256').update(token).digest('hex')));
}

async function splitCheckout(headers = {}) {
  const [gift, card] = await Promise.all([store.giftCard(1001), store.bankCard(5000)]);
  const tenders = [
    { type: 'gift_card', code: gift.code },
    { type: 'card', token: card.token },
  ];
  const { body } = await store.post('/v1/checkouts', { amount: 2178, currency: 'USD', tenders }, { headers });
  const balances = async () => [
    (await store.get(`/v1/gift-cards/${gift.id}`)).body.balance,
    (await stack.admin.get(`/v1/bank/cards/${card.id}`)).body.balance,
  ];
  return { id: body.id, balances };
}

test('a message whose id is in the inbox has no effect', async () => {
  const first = reports([{ token: 'first' }]);
  await deliver(first);
  await deliver(reports([{ token: 'second' }], { id: first.id }));
  expect(await areListed('first', 'second')).toEqual([true, false]);
});

test('a message is not acknowledged before its commit', async () => {
  await stack.admin.create('/v1/sandbox/crashes', { point: 'gateway.before-commit' });
  // No outbox stands behind this one, so only JetStream can bring it again.
  wiretap.repeat(reports([{ token: 'in hand' }]));
  await eventually(() => expect(stack.output()).toContain('gateway ended (SIGKILL)'));
  await stack.ready();
  await eventually(async () => expect(await areListed('in hand')).toEqual([true]));
});

test('a message that NATS loses is delivered too, after later ones', async () => {
  let lost = 0;
  const stop = wiretap.intercept('gift-card', (message) => {
    message.respond('+ACK');
    lost++;
    stop();
  });
  const checkouts = [];
  while (lost === 0) checkouts.push(await splitCheckout({ prefer: 'wait=0' }));
  checkouts.push(await splitCheckout());
  for (const { id, balances } of checkouts) {
    await eventually(async () => expect((await store.get(`/v1/checkouts/${id}`)).body.status).toBe('completed'));
    expect(await balances()).toEqual([0, 3823]);
  }
});

test('messages arrive although their stream has stopped delivering', async () => {
  const { consumers } = await wiretap.connection.jetstreamManager();
  const stream = ['holdfast-gift-card', 'gift-card'] as const;
  const { config } = await consumers.info(...stream);
  await consumers.update(...stream, { max_ack_pending: 1, ack_wait: 600e9 });
  // One message that nobody acknowledges now holds up all the others.
  let isStuck = false;
  const stop = wiretap.intercept('gift-card', () => ((isStuck = true), stop()));
  try {
    const checkouts = [];
    while (!isStuck) checkouts.push(await splitCheckout({ prefer: 'wait=0' }));
    for (const { id, balances } of checkouts) {
      const isCompleted = async () => expect((await store.get(`/v1/checkouts/${id}`)).body.status).toBe('completed');
      await eventually(isCompleted, { timeoutMs: 45_000 });
      expect(await balances()).toEqual([0, 3823]);
    }
  } finally {
    await consumers.update(...stream, config);
  }
});

test('messages that repeat, newest first, after their inbox rows were pruned have no second effect', async () => {
  const services = ['checkout', 'gift-card', 'gateway', 'reconcile'] as const;
  const settled = () =>
    eventually(async () =>
      expect((await stack.admin.get('/v1/audit')).body).toMatchObject({ ok: true, settled: true }),
    );
  const stop = wiretap.record();
  const { id, balances } = await splitCheckout();
  await store.create(`/v1/checkouts/${id}/refunds`, { amount: 1504 });
  await settled();
  const facts = async () => [
    await balances(),
    (await store.get(`/v1/checkouts/${id}/timeline`)).body,
    (await store.get('/v1/ledger/balances')).body,
  ];
  const before = await facts();
  expect(before[0]).toEqual([1001, 4326]);

  const seen = stop().reverse();
  for (const service of services) await stack.sql(service, 'DELETE FROM inbox');
  for (const message of seen) wiretap.repeat(message);
  for (const service of services) {
    const sent = seen.filter(({ subject }) => subject.startsWith(`holdfast.to.${service}.message`));
    const ids = [...new Set(sent.map(({ text }) => JSON.parse(text)[0].id.replace('.0', '')))];
    expect(ids.length).toBeGreaterThan(0);
    await eventually(async () =>
      expect(await stack.sql(service, 'SELECT FROM inbox WHERE id = ANY($1)', [ids])).toHaveLength(ids.length),
    );
  }
  await settled();
  expect(await facts()).toEqual(before);
});

test('outbox row A is inserted, then B, and B commits first: both are delivered', async () => {
  const insert = `INSERT INTO outbox (id, destination, payload, published_at) VALUES ($1, 'gateway', $2, now() - interval '1 minute')`;
  const rowOf = (id: string) => [id, Buffer.from(reports([{ token: id }], { id, source: 'bank' }).text)];
  const slow = new Client(stack.info().databases.bank);
  await slow.connect();
  try {
    await slow.query('BEGIN');
    await slow.query(insert, rowOf('msg_a'));
    await stack.sql('bank', insert, rowOf('msg_b'));
    await eventually(async () => expect(await areListed('msg_a', 'msg_b')).toEqual([false, true]));
    await slow.query('COMMIT');
  } finally {
    await slow.end();
  }
  await eventually(async () => expect(await areListed('msg_a')).toEqual([true]));
  await eventually(async () => expect(await stack.sql('bank', 'SELECT FROM outbox')).toEqual([]));
});

test('an item that cannot be stored is parked, and the others of its message take effect', async () => {
  await deliver(reports([{ token: 'before' }, { token: 'poison', reason: 'lo\0st' }, { token: 'after' }]));
  expect(await areListed('before', 'poison', 'after')).toEqual([true, false, true]);
  expect((await stack.admin.get('/v1/dead-letters')).body.data).toMatchObject([
    { service: 'gateway', type: 'CardReported' },
  ]);
});
