import { openCheckouts, copyNatsStore, wipeNats } from '@holdfast/chaos';
import { SERVICES } from '@holdfast/contracts';
import { eventually, useStack } from '@holdfast/testing';
import { Client } from 'pg';

// With more, two lost rounds of calls would open the breaker, which then declines what never reached the bank.
const OPEN = 2;

const stack = useStack({ own: true });
beforeEach(() => stack.ready());

describe('open checkouts finish with no client retry', () => {
  test.each([
    ['every service is killed at once', () => Promise.all(SERVICES.map((name) => stack.kill(name)))],
    ['PostgreSQL is killed', () => stack.kill('postgres')],
    ['NATS is killed', () => stack.kill('nats')],
    ['NATS comes back with an empty store', () => wipeNats(stack)],
  ])('when %s', async (_name, strike) => {
    const finished = await openCheckouts(stack, OPEN);
    await strike();
    expect(await finished()).toBe(OPEN);
  });

  test('when NATS comes back with an older copy of its store', async () => {
    const restore = copyNatsStore(stack);
    const finished = await openCheckouts(stack, OPEN);
    restore();
    expect(await finished()).toBe(OPEN);
  });
});

test('SIGTERM lets a request in hand have its answer', async () => {
  const { id: bankId } = await stack.admin.create('/v1/bank/banks', { name: 'Slow Bank' });
  const store = await stack.newStore({ bankId });
  const { token } = await store.bankCard(5000);
  await stack.admin.put('/v1/sandbox/bank', { bankId, mode: 'slow', latencyMs: 700 });
  const paying = store.post('/v1/checkouts', { amount: 1003, currency: 'USD', tenders: [{ type: 'card', token }] });
  await eventually(async () => expect((await store.get('/v1/checkouts')).body.data).toHaveLength(1), {
    intervalMs: 10,
  });
  await stack.kill('checkout', 'SIGTERM');
  expect((await paying).body.paid).toBe(true);
  expect(stack.output()).toContain('checkout ended (status 0)');
});

test('overload gets 503 with Retry-After while the database is stuck, and nothing of it is kept', async () => {
  const store = await stack.newStore();
  const cart = { currency: 'USD', lines: [{ description: 'Lantern', quantity: 1, unitAmount: 1003 }] };
  await store.create('/v1/carts', cart);
  const blocker = new Client(stack.info().databases.checkout);
  await blocker.connect();
  await blocker.query('BEGIN; LOCK events');
  const answers = [];
  const requests = Promise.allSettled(
    Array.from({ length: 2200 }, async () => answers.push(await store.post('/v1/carts', cart))),
  );
  await eventually(() => expect(answers.length).toBeGreaterThan(100)).finally(() => blocker.end());
  await requests;
  expect(answers.length).toBe(2200);

  const refused = answers.filter(({ status }) => status !== 201);
  expect(new Set(refused.map(({ status, headers }) => `${status} ${headers['retry-after']}`))).toEqual(
    new Set(['503 1']),
  );
  const [{ count }] = await stack.sql('checkout', 'SELECT count(*)::int FROM carts WHERE store_id = $1', [store.id]);
  expect(count).toBe(1 + answers.length - refused.length);
});

test('after all that, the audit passes', async () => {
  await eventually(async () =>
    expect((await stack.admin.get('/v1/audit')).body).toMatchObject({ ok: true, settled: true }),
  );
});
