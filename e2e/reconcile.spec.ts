import { eventually, useStack } from '@holdfast/testing';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const stack = useStack({ own: true, args: ['--replicas', '2'] });
const today = new Date().toISOString().slice(0, 10);
type Store = Awaited<ReturnType<typeof stack.newStore>>;

function accountAt(store: Store, id: string) {
  const path = `/v1/accounts/${id}`;
  return {
    id,
    refresh: async (body = {}) => {
      const reply = await store.post(`${path}/refresh`, body);
      expect(reply.status).toBe(200);
      return reply.body;
    },
    rows: async () => (await store.get(`${path}/transactions`)).body.data,
    sync: async (cursor = '', limit = 500) =>
      (await store.get(`${path}/transactions/sync?limit=${limit}&cursor=${cursor}`)).body,
  };
}

async function linkedCard(quirks = {}) {
  const store = await stack.newStore();
  const { id: cardId } = await store.bankCard(1_000_000);
  const feed = (more: object) => stack.admin.put('/v1/sandbox/feed', { cardId, ...quirks, ...more });
  await feed({});
  const { id } = await stack.admin.create(
    '/v1/accounts',
    { name: 'Card', currency: 'USD', source: { type: 'bank', cardId } },
    { headers: { 'holdfast-store': store.id } },
  );
  const account = accountAt(store, id);
  await account.refresh();
  const spend = (amount: number, extra = {}) =>
    stack.admin.create('/v1/sandbox/card-transactions', {
      cardId,
      amount: -amount,
      description: 'Corner cafe',
      ...extra,
    });
  return { ...account, store, feed, spend };
}

async function tradingStore(amounts: number[]) {
  const store = await stack.newStore();
  const { token } = await store.bankCard(1_000_000);
  const payments: string[] = [];
  for (const amount of amounts)
    payments.push((await store.create('/v1/payments', { amount, currency: 'USD', token })).id);
  const id = await eventually(async () => (await store.get('/v1/accounts')).body.data[0].id);
  const breaks = async (status = 'open') => (await store.get(`/v1/breaks?status=${status}`)).body.data;
  const balance = async (name: string) =>
    (await store.get('/v1/ledger/balances')).body.data.find(({ account }) => account === name)?.balance ?? 0;
  const account = accountAt(store, id);
  /** Polls until matching has judged all that both sides hold. */
  const settle = async () => {
    await account.refresh();
    await sleep(3100);
    await eventually(async () => {
      await account.refresh();
      const [{ done }] = await stack.sql(
        'reconcile',
        `SELECT (m.state -> 'sequences' ->> a.id) = a.state ->> 'sequence' AND (m.state ->> 'ledgerAt')::timestamptz =
           (SELECT max(created_at) FROM ledger_entries WHERE store_id = m.id) AS done
         FROM matchings m JOIN accounts a ON a.store_id = m.id WHERE a.id = $1`,
        [id],
      );
      expect(done).toBe(true);
    });
  };
  return { ...account, store, payments, breaks, balance, settle };
}

describe('a card feed, with two replicas', () => {
  test.each(['stable', 'none'])('keeps identical rows apart, with ids: %s', async (ids) => {
    const card = await linkedCard({ ids });
    const counts = [];
    for (const fresh of [2, 0, 1]) {
      for (let count = 0; count < fresh; count++) await card.spend(451);
      await card.refresh();
      counts.push((await card.rows()).length);
    }
    expect(counts).toEqual([2, 2, 3]);
  });

  test.each([
    ['stable', { added: 0, modified: 1, removed: 0 }],
    ['new_on_posting', { added: 1, modified: 0, removed: 1 }],
  ])('follows a pending row to its posting, with ids: %s', async (ids, counts) => {
    const card = await linkedCard({ ids });
    const { id } = await card.spend(2003, { pending: true });
    await card.refresh();
    const before = await card.sync();
    await stack.admin.post(`/v1/sandbox/card-transactions/${id}/post`, { amount: -2403 });
    await card.refresh();

    const { added, modified, removed } = await card.sync(before.nextCursor);
    expect({ added: added.length, modified: modified.length, removed: removed.length }).toEqual(counts);
    const link = ids === 'stable' ? 'id' : 'pendingTransactionId';
    expect(await card.rows()).toMatchObject([{ amount: -2403, pending: false, [link]: before.added[0].id }]);
  });

  test('makes one row and one webhook of refreshes at once', async () => {
    const card = await linkedCard();
    await card.store.create('/v1/webhook-endpoints', { url: `${stack.url}/hook`, events: ['transactions.updated'] });
    await card.spend(1207);
    await Promise.all(Array.from({ length: 6 }, () => card.refresh()));

    expect(await card.rows()).toHaveLength(1);
    await eventually(async () => expect((await card.store.get('/v1/webhook-deliveries')).body.data).toHaveLength(1));
  });

  test.each(['error', 'empty', 'cut_short'])('removes nothing when the answer is %s', async (answer) => {
    const card = await linkedCard();
    for (const amount of [101, 202, 303]) await card.spend(amount);
    await card.refresh();
    await card.feed({ answer });
    expect((await card.refresh()).status === 'failing').toBe(answer !== 'empty');
    expect(await card.rows()).toHaveLength(3);

    await card.feed({});
    await card.spend(404);
    expect((await card.refresh()).status).toBe('ok');
    expect(await card.rows()).toHaveLength(4);
  });

  test('withholds a mass removal until it is confirmed', async () => {
    const card = await linkedCard();
    const spent = [await card.spend(101), await card.spend(202), await card.spend(303)];
    await card.refresh();
    await card.feed({ rows: spent.slice(1).map(({ id }) => ({ reference: id, fault: 'missing' })) });
    expect(await card.refresh()).toMatchObject({ status: 'needs_confirmation', withheldRemovals: 2 });
    expect(await card.rows()).toHaveLength(3);
    expect(await card.refresh({ confirmRemovals: true })).toMatchObject({ withheldRemovals: 0 });
    expect(await card.rows()).toMatchObject([{ amount: -101 }]);
  });

  test("is hidden from other stores, and a store's key cannot link one", async () => {
    const card = await linkedCard();
    const other = await stack.newStore();
    expect((await other.get(`/v1/accounts/${card.id}/transactions/sync`)).status).toBe(404);
    expect((await other.post(`/v1/accounts/${card.id}/refresh`, {})).status).toBe(404);
    const source = { type: 'bank', cardId: 'card_1' };
    expect((await other.post('/v1/accounts', { name: 'x', currency: 'USD', source })).status).toBe(403);
    const headers = { 'holdfast-store': other.id };
    const unknown = await stack.admin.post('/v1/accounts', { name: 'x', currency: 'USD', source }, { headers });
    expect(unknown.body.detail).toContain('names no card');
  });
});

describe('statements', () => {
  const csv = (...rows: string[]) => `Date,Description,Amount,Id\n${rows.join('\n')}`;
  async function bankAccount(store: Store, name = 'Current') {
    const { id } = await store.create('/v1/accounts', { name, currency: 'USD', source: { type: 'statements' } });
    const upload = (file: string, query = '') => store.post(`/v1/accounts/${id}/statements${query}`, file);
    return { ...accountAt(store, id), upload };
  }

  test("add nothing twice, keep February's rows, and keep two accounts apart", async () => {
    const store = await stack.newStore();
    const [one, other] = [await bankAccount(store), await bankAccount(store, 'Savings')];
    const february = csv('2026-02-10,Cafe,-4.50,7', '2026-02-10,Cafe,-4.50,7');
    const replies = await Promise.all([one, one, one, other].map(({ upload }) => upload(february)));
    expect(replies.map(({ body }) => body.added).sort()).toEqual([0, 0, 2, 2]);
    const march = await one.upload(csv('2026-03-01,Rent,-900.00,7', '2026-03-31,Takings,12.07,7'));
    expect(march).toMatchObject({ status: 201, body: { added: 2, modified: 0, removed: 0, unchanged: 0 } });
    expect((await one.rows()).map(({ amount }) => amount)).toEqual([1207, -90000, -450, -450]);
  });

  test('apply a file of several commits in full, and page it by cursor', async () => {
    const account = await bankAccount(await stack.newStore());
    const rows = Array.from({ length: 4100 }, (_, at) => `2026-03-${10 + (at % 19)},Sale,${at + 1}.01,`);
    expect((await account.upload(csv(...rows))).body.added).toBe(4100);
    const amounts = [];
    for (let page = { hasMore: true }; page.hasMore; amounts.push(...page.added.map(({ amount }) => amount)))
      page = await account.sync(page.nextCursor, 470);
    expect(amounts).toEqual(rows.map((_, at) => at * 100 + 101));
  });

  test('are refused with the hint that helps, and can be undone, from the command line', async () => {
    const store = await stack.newStore();
    const file = join(stack.dataDir, 'march.csv');
    await writeFile(file, csv('02/03/2026,Cafe,-4.50,'));
    const cli = (...args: string[]) =>
      stack.cli(['statements', ...args, '--key', store.apiKey, '--account', 'Current']);

    expect(await cli('import', file, '--create')).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('--date-order dmy'),
    });
    const { id, accountId } = JSON.parse((await cli('import', file, '--date-order', 'mdy', '--json')).stdout);
    expect((await cli('undo', id)).stdout).toContain('Removed 1');
    expect((await cli('import', file, '--date-order', 'dmy')).stdout).toContain('1 added');
    expect(await accountAt(store, accountId).rows()).toMatchObject([{ date: '2026-03-02', amount: -450 }]);
  });
});

describe('matching', () => {
  test('finds no break in a clean day, and books its fee, payout and deposit', async () => {
    const day = await tradingStore([10007, 2503, 2503]);
    await day.store.create(`/v1/payments/${day.payments[0]}/refunds`, { amount: 1001 });
    const payout = await stack.admin.create('/v1/sandbox/payouts', { storeId: day.store.id });
    await day.settle();
    expect(await day.balance('processor_receivable')).toBe(0);
    expect(await day.balance('processor_fees')).toBe(payout.fee);
    expect(await day.balance('payouts_in_transit')).toBe(14012 - payout.fee);
    expect((await day.store.get('/v1/breaks')).body.data).toEqual([]);

    const bank = await day.store.create('/v1/accounts', {
      name: 'Current',
      currency: 'USD',
      source: { type: 'statements' },
      role: 'settlement',
    });
    const rows = [`Card takings,${(payout.amount / 100).toFixed(2)}`, 'Rent,-900.00', 'Unknown,7.77'];
    await day.store.create(
      `/v1/accounts/${bank.id}/statements`,
      `Date,Description,Amount\n${rows.map((row) => `${today},${row}\n`).join('')}`,
    );
    await eventually(async () => expect(await day.balance('bank')).toBe(payout.amount));
    expect(await day.breaks()).toMatchObject([{ leg: 'deposit', reason: 'missing_in_ledger', amount: 777 }]);
  });

  test('opens one break for each planted discrepancy, and closes it when the bank puts it right', async () => {
    const day = await tradingStore([1001, 2002, 3003, 4004]);
    const [missing, doubled, changed] = day.payments;
    const rows = [
      { reference: missing, fault: 'missing' },
      { reference: doubled, fault: 'duplicate' },
      { reference: changed, fault: 'amount', amount: 3030 },
      { reference: 'pay_unknown', fault: 'extra', amount: 505 },
    ];
    await stack.admin.put('/v1/sandbox/feed', { storeId: day.store.id, rows });
    await stack.admin.create('/v1/sandbox/payouts', { storeId: day.store.id });
    await day.settle();
    const open = await day.breaks();
    expect(open.map(({ reference, reason, amount }) => [reference, reason, amount]).sort()).toEqual([
      [missing, 'missing_at_bank', -1001],
      [doubled, 'duplicate', 2002],
      [changed, 'amount_mismatch', 27],
      ['pay_unknown', 'missing_in_ledger', 505],
    ]);

    const resolve = (amount: number) =>
      day.store.post(`/v1/breaks/${open.find(({ reference }) => reference === changed).id}/resolve`, {
        note: 'A tip was added.',
        postings: [
          { account: 'processor_receivable', amount: 27 },
          { account: 'reconciliation_differences', amount },
        ],
      });
    expect((await resolve(-26)).status).toBe(400);
    expect((await resolve(-27)).body).toMatchObject({ status: 'resolved', note: 'A tip was added.' });
    expect((await resolve(-27)).status).toBe(409);
    expect(await day.balance('reconciliation_differences')).toBe(-27);

    await stack.admin.put('/v1/sandbox/feed', { storeId: day.store.id, rows: [rows[2]] });
    await day.settle();
    expect(await day.breaks()).toEqual([]);
    expect(await day.breaks('closed')).toHaveLength(3);
  });
});

test('all of it can be rebuilt from its events', async () => {
  const { status, stdout, stderr } = await stack.cli(['replay', 'reconcile', '--check', '--data-dir', stack.dataDir]);
  expect({ status, output: stdout + stderr }).toMatchObject({ status: 0 });
});
