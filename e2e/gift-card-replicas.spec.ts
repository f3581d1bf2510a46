import { Caller, eventually, useStack } from '@holdfast/testing';
import { Client } from 'pg';

const stack = useStack({ own: true, args: ['--replicas', '2'] });

const WAITING = `SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'`;

/** Keeps a row locked, and sends requests until both replicas have read it, have decided, and wait to write. */
async function race(table: string, id: string, send: (turn: number) => Promise<{ status: number }>) {
  const locker = new Client(stack.info().databases['gift-card']);
  await locker.connect();
  const answers = [];
  try {
    await locker.query('BEGIN');
    await locker.query(`SELECT FROM ${table} WHERE id = $1 FOR UPDATE`, [id]);
    await eventually(async () => {
      answers.push(send(answers.length));
      expect(await stack.sql('gift-card', WAITING)).toHaveLength(2);
    });
  } finally {
    await locker.end();
  }
  return (await Promise.all(answers)).map(({ status }) => status).sort();
}

const pay = (store, code, amount) =>
  store.post(
    '/v1/checkouts',
    { amount, currency: 'USD', tenders: [{ type: 'gift_card', code }] },
    { headers: { prefer: 'wait=25' } },
  );

describe('two replicas that read one gift card at once', () => {
  it('spend its balance only once', async () => {
    const store = await stack.newStore();
    const { id, code } = await store.giftCard(1003);
    const [first, ...others] = await race('gift_cards', id, () => pay(store, code, 1003));
    expect([first, ...new Set(others)]).toEqual([201, 402]);
    expect((await store.get(`/v1/gift-cards/${id}`)).body).toMatchObject({ balance: 0, held: 0 });
  });

  it('both succeed while it lasts', async () => {
    const store = await stack.newStore();
    const { id, code } = await store.giftCard(1_000_003);
    const statuses = await race('gift_cards', id, () => pay(store, code, 101));
    expect([...new Set(statuses)]).toEqual([201]);
    expect((await store.get(`/v1/gift-cards/${id}`)).body.balance).toBe(1_000_003 - 101 * statuses.length);
  });
});

it('lets nothing of an import be seen or spent until all of it is there, even across a crash', async () => {
  const rows = Array.from({ length: 600 }, (_, index) => `CRASH${index},1.01`);
  const file = ['code,balance', ...rows].join('\n');
  await stack.admin.post('/v1/sandbox/crashes', { point: 'gift-card.after-import-chunk' });
  let turn = 0;
  // One replica is armed. The edge sends a request on to the other if that one dies, so it is left out here.
  const store = await eventually(async () => {
    const candidate = await stack.newStore();
    const replicas = stack.info().processes.filter(({ name }) => name === 'gift-card');
    const replica = new Caller(replicas[turn++ % 2].url, candidate.apiKey);
    await expect(replica.post('/v1/gift-cards/imports', file)).rejects.toThrow();
    return candidate;
  });

  expect((await store.get('/v1/gift-cards/imports')).body.data).toMatchObject([{ rows: 600, count: 250 }]);
  expect((await store.get('/v1/gift-cards')).body.data).toEqual([]);
  expect((await store.post('/v1/gift-cards/lookup', { code: 'CRASH0' })).status).toBe(404);
  expect((await store.get('/v1/gift-cards/liability')).body.outstanding).toBe(0);

  expect(await store.create('/v1/gift-cards/imports', file)).toMatchObject({ count: 600, total: 60_600, skipped: 0 });
  expect((await pay(store, 'CRASH0', 101)).status).toBe(201);
  await eventually(async () =>
    expect((await stack.admin.get('/v1/audit')).body).toMatchObject({ ok: true, settled: true }),
  );
});
