import { eventually, useStack } from '@holdfast/testing';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const stack = useStack();

const IMPORTS = '/v1/gift-cards/imports';
const FILE = `Card Number,Balance,Status,PIN,Expiry
00012345,19.99,Active,,
00012346,"1,234.50",Active,0042,2999-12-31
00012347,5.01,Blocked,,
00012348,0,Active,,
00012349,7.03,Active,,2020-01-31
`;
const TOTAL = 1999 + 123_450 + 501 + 703;

const lookUp = (store, code, pin?) => store.post('/v1/gift-cards/lookup', { code, pin });
const pay = (store, code, amount, more = {}) =>
  store.post('/v1/checkouts', { amount, currency: 'USD', tenders: [{ type: 'gift_card', code }], ...more });

function expectLedger(store, expected) {
  return eventually(async () => {
    const { data } = (await store.get('/v1/ledger/balances')).body;
    const open = data.filter(({ balance }) => balance !== 0).map(({ account, balance }) => [account, balance]);
    expect(Object.fromEntries(open)).toEqual(expected);
  });
}

describe('importing gift cards', () => {
  it('counts in a dry run, imports once, and never adds value on a repeat', async () => {
    const store = await stack.newStore();
    const tally = { count: 5, total: TOTAL, skipped: 0, blocked: { total: 501 }, expired: { total: 703 } };
    expect(await store.post(`${IMPORTS}?dryRun=true`, FILE)).toMatchObject({ status: 200, body: tally });
    expect((await store.get(IMPORTS)).body.data).toEqual([]);

    const first = await store.post(IMPORTS, FILE, { key: 'move-in' });
    expect(first).toMatchObject({ status: 201, body: tally });
    expect((await lookUp(store, '12345')).status).toBe(404);
    expect((await lookUp(store, '00012346')).status).toBe(404);
    expect((await lookUp(store, '00012346', '0042')).body.balance).toBe(123_450);
    expect((await pay(store, '00012347', 1)).body.code).toBe('gift_card_unusable');
    const { tenders } = (await pay(store, '0001-2345', 1001)).body;

    expect((await store.post(IMPORTS, FILE, { key: 'move-in' })).text).toBe(first.text);
    expect((await store.post(IMPORTS, `${FILE}9,1`, { key: 'move-in' })).status).toBe(422);
    expect(await store.create(IMPORTS, FILE)).toMatchObject({ count: 0, total: 0, skipped: 5 });
    expect((await store.get(`/v1/gift-cards/${tenders[0].giftCardId}/activity`)).body.data).toMatchObject([
      { type: 'redeemed', amount: -1001, balance: 998 },
      { type: 'imported', amount: 1999, balance: 1999 },
    ]);
    expect((await store.post(`${IMPORTS}/${first.body.id}/undo`)).body.code).toBe('import_in_use');
    const owed = TOTAL - 1001 - 703;
    await expectLedger(store, { opening_balances: TOTAL, gift_card_liability: -owed, sales: -1001, breakage: -703 });
    expect((await store.get('/v1/gift-cards/liability')).body.outstanding).toBe(owed);
  });

  it('takes nothing from a file with bad rows, and names each line', async () => {
    const store = await stack.newStore();
    await store.giftCard(500, { code: 'TAKEN-1' });
    const { status, body } = await store.post(
      IMPORTS,
      'code,balance\nGOOD1,1.00\ntaken1,6.00\n\n6.0E+15,1.00\nX9,lots',
    );
    expect(status).toBe(400);
    expect(body.errors).toMatchObject([
      { line: 3, message: expect.stringContaining('5.00') },
      { line: 5, message: expect.stringContaining('6.0E+15') },
      { line: 6, message: expect.stringContaining('lots') },
    ]);
    expect((await store.get('/v1/gift-cards')).body.data).toHaveLength(1);
  });

  it('imports a file once when it is sent several times at once', async () => {
    const store = await stack.newStore();
    const file = ['code,balance', ...Array.from({ length: 600 }, (_, index) => `C${index},1.01`)].join('\n');
    const reports = await Promise.all(['a', 'a', 'b'].map((key) => store.create(IMPORTS, file, { key })));
    expect(reports[0]).toEqual(reports[1]);
    expect([reports[0].count, reports[2].count].sort()).toEqual([0, 600]);
    await expectLedger(store, { opening_balances: 60_600, gift_card_liability: -60_600 });
  });

  it('undoes a trial run without a trace in the books, and then takes a newer export', async () => {
    const store = await stack.newStore();
    const { id } = await store.create(IMPORTS, FILE);
    await expectLedger(store, { opening_balances: TOTAL, gift_card_liability: 703 - TOTAL, breakage: -703 });
    const trial = (await pay(store, '00012345', 5, { capture: 'manual' })).body;
    expect((await store.post(`${IMPORTS}/${id}/undo`)).body.code).toBe('import_in_use');
    await store.create(`/v1/checkouts/${trial.id}/cancel`);

    expect((await store.create(`${IMPORTS}/${id}/undo`)).status).toBe('undone');
    expect((await store.get('/v1/gift-cards')).body.data).toEqual([]);
    expect((await pay(store, '00012345', 5)).body.code).toBe('gift_card_not_found');
    await expectLedger(store, {});
    await store.create(IMPORTS, 'code,balance\n00012345,9.99');
    expect((await store.get('/v1/gift-cards/liability')).body.outstanding).toBe(999);
  });

  it('works from the command line', async () => {
    const store = await stack.newStore({ currency: 'EUR' });
    const cwd = mkdtempSync(join(tmpdir(), 'holdfast-import-'));
    const cli = (...args) => stack.cli(['gift-cards', ...args, '--store', store.id], { cwd });
    try {
      writeFileSync(join(cwd, 'cards.csv'), '\uFEFFExport\r\n\r\nSerial;Rest\r\n0042;1.234\r\n');
      const mapped = ['import', 'cards.csv', '--columns', 'code=Serial,balance=Rest'];
      expect(await cli(...mapped)).toMatchObject({
        status: 1,
        stderr: expect.stringMatching(/line 4: .*--decimal comma/),
      });
      const { stdout } = await cli(...mapped, '--decimal', 'comma');
      expect(stdout).toContain('Imported 1 card, total 1234.00 EUR.');
      expect((await cli('undo-import', /imp_\w+/.exec(stdout)[0])).stdout).toContain('Took back 1 card');
    } finally {
      rmSync(cwd, { recursive: true });
    }
  });
});
