import { fromMajorUnits } from '@holdfast/money';
import { eventually, useStack, type Json, type TestStore } from '@holdfast/testing';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parse } from 'papaparse';
import { MixedTrade } from './mixed-trade';

const stack = useStack();

async function balances(store: TestStore, query = ''): Promise<Record<string, number>> {
  const { body } = await store.get(`/v1/ledger/balances${query}`);
  return Object.fromEntries(body.data.flatMap(({ account, balance }) => (balance ? [[account, balance]] : [])));
}

async function entries(store: TestStore, query = '', limit = 500): Promise<Json[]> {
  const all = [];
  for (let cursor = ''; ;) {
    const { body } = await store.get(`/v1/ledger/entries?limit=${limit}${query}${cursor}`);
    all.push(...body.data);
    if (!body.nextCursor) return all;
    cursor = `&cursor=${body.nextCursor}`;
  }
}

function added(postings: { account: string; amount: number }[]): Record<string, number> {
  const sums = {};
  for (const { account, amount } of postings) sums[account] = (sums[account] ?? 0) + amount;
  return Object.fromEntries(Object.entries<number>(sums).filter(([, sum]) => sum !== 0));
}

describe('the ledger', () => {
  it("books a split checkout, for its own store's eyes only", async () => {
    const trade = await MixedTrade.open(stack);
    const { store } = trade;
    const sale = await trade.splitSale();
    await eventually(async () =>
      expect(await balances(store)).toEqual({ gift_card_clearing: 2011, processor_receivable: 3026, sales: -5037 }),
    );
    const posted = await entries(store, `&checkoutId=${sale.id}`);
    expect(posted.map(({ kind }) => kind).sort()).toEqual(['card_captured', 'gift_redeemed']);
    expect((await store.get(`/v1/ledger/entries/${posted[0].id}`)).body).toEqual(posted[0]);
    expect(await entries(store, `&settlementReference=${sale.tenders[1].paymentId}`)).toMatchObject([
      { kind: 'card_captured' },
    ]);

    const other = await stack.newStore();
    expect(await balances(other)).toEqual({});
    expect(await entries(other, `&checkoutId=${sale.id}`)).toEqual([]);
    expect((await other.get(`/v1/ledger/entries/${posted[0].id}`)).status).toBe(404);
  });

  it.each([
    ['balances?asOf=yesterday', 'asOf'],
    ['entries?from=2027-02-01&to=2027-01-31', 'from'],
    ['entries?account=petty_cash', 'account'],
    ['entries?cursor=eA', 'cursor'],
    ['export?format=xlsx', 'format'],
  ])('refuses %s by name', async (path, field) => {
    const { status, body } = await (await stack.newStore()).get(`/v1/ledger/${path}`);
    expect([status, body.errors[0].field]).toEqual([400, field]);
  });
});

describe.each([
  ['KWD', 'Pacific/Kiritimati', 14],
  ['JPY', 'Pacific/Pago_Pago', -11],
])('the ledger of a %s store in %s', (currency, timeZone, offsetHours) => {
  let store: TestStore;
  let all: Json[];
  let until: string;
  const dateOf = (time: string, days = 0) =>
    new Date(Date.parse(time) + (offsetHours + 24 * days) * 3600_000).toISOString().slice(0, 10);

  beforeAll(async () => {
    const trade = await MixedTrade.open(stack, { currency, timeZone });
    store = trade.store;
    await trade.eachOnce();
    // Anything that is posted later has a later time, and is left out of every reading below.
    const { id } = await store.giftCard(1);
    until = await eventually(async () => (await entries(store, `&correlationId=${id}`))[0].createdAt);
    all = await entries(store, `&to=${until}`);
  });

  it('gives the same entries in pages of any size, and by account', async () => {
    expect(all.length).toBeGreaterThan(20);
    expect(await entries(store, `&to=${until}`, 4)).toEqual(all);
    expect(await entries(store, `&to=${until}&account=sales`, 3)).toEqual(
      all.filter(({ postings }) => postings.some(({ account }) => account === 'sales')),
    );
  });

  it('gives balances as of any instant or date', async () => {
    for (const time of new Set(all.map(({ createdAt }) => createdAt))) {
      const earlier = all.filter(({ createdAt }) => createdAt <= time);
      expect(await balances(store, `?asOf=${time}`)).toEqual(added(earlier.flatMap(({ postings }) => postings)));
    }
    expect(await balances(store, `?asOf=${dateOf(all.at(-1).createdAt, -1)}`)).toEqual({});
    expect(await balances(store, `?asOf=${dateOf(until)}`)).toHaveProperty('sales');
  });

  it('exports a journal from which hledger arrives at our balances', async () => {
    const { text: input } = await store.get(`/v1/ledger/export?format=hledger&to=${until}`);
    const hledger = (...args: string[]) => execFileSync('hledger', ['-f', '-', ...args], { input, encoding: 'utf8' });
    hledger('check', 'balancednoautoconversion', 'accounts', 'commodities', 'ordereddates');
    const { data } = parse<Json>(hledger('balance', '--no-total', '-O', 'csv').trim(), { header: true });
    const minor = (balance: string) => fromMajorUnits(balance.replace(` ${currency}`, ''), currency);
    expect(Object.fromEntries(data.map(({ account, balance }) => [account, minor(balance)]))).toEqual(
      await balances(store, `?asOf=${until}`),
    );
    expect(input).toContain(`\n${dateOf(until)} gift_issued`);
  });

  it('exports CSV from the command line, and leaves no file when it fails', async () => {
    const folder = mkdtempSync(join(tmpdir(), 'holdfast-export-'));
    const run = (to: string) =>
      stack.cli(['ledger', 'export', '--store', store.id, '--to', to, '-o', 'ledger.csv'], { cwd: folder });
    expect(await run('soon')).toMatchObject({ status: 1, stderr: expect.stringContaining('to must be') });
    expect(readdirSync(folder)).toEqual([]);
    expect((await run(until)).status).toBe(0);
    const { data } = parse<Json>(readFileSync(join(folder, 'ledger.csv'), 'utf8').trim(), { header: true });
    rmSync(folder, { recursive: true });
    const amountOf = ({ debit, credit }) => fromMajorUnits(debit || `-${credit}`, currency)!;
    expect(added(data.map((row) => ({ account: row.account, amount: amountOf(row) })))).toEqual(
      await balances(store, `?asOf=${until}`),
    );
  });
});
