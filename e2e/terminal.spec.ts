import { createClient } from '@holdfast/client';
import { Terminal } from '@holdfast/terminal';
import { cleanEnvironment, CLI, eventually, useStack } from '@holdfast/testing';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const stack = useStack();
const root = mkdtempSync(join(tmpdir(), 'holdfast-tills-'));
const opened: Terminal[] = [];
afterEach(() => Promise.all(opened.splice(0).map((terminal) => terminal.close())));
afterAll(() => rmSync(root, { recursive: true }));

/** A till whose line to Holdfast can be cut, in one direction or both. */
async function newTill(offline: object | null = { floorLimit: 2000, totalLimit: 3500, maxAgeSeconds: 3600 }) {
  const store = await stack.newStore({ offline });
  const card = await store.bankCard(100_000);
  const { apiKey } = await stack.admin.create(`/v1/stores/${store.id}/keys`, { role: 'till', name: 'Till' });
  const folder = mkdtempSync(join(root, 'till-'));
  const line = { state: 'up' as 'up' | 'down' | 'deaf' };
  const overLine: typeof fetch = async (url, init) => {
    const { state } = line;
    const response = state === 'down' ? undefined : await fetch(url, init);
    if (state !== 'up') throw new TypeError('the line is cut');
    return response!;
  };
  const open = async (key = apiKey) => {
    const client = createClient({ url: stack.url, key, fetch: overLine });
    const terminal = await Terminal.open({ client, folder, timeoutMs: 30_000 });
    opened.push(terminal);
    return terminal;
  };
  const drain = (terminal: Terminal) =>
    eventually(async () => expect(await terminal.sync()).toMatchObject({ queued: 0, toCancel: 0 }));
  const expectCharged = (amount: number) =>
    eventually(async () => {
      expect((await store.get('/v1/offline/queue')).body.depth).toBe(0);
      expect(100_000 - (await stack.admin.get(`/v1/bank/cards/${card.id}`)).body.balance).toBe(amount);
    });
  const sale = (amount: number, more = {}) => ({ amount, currency: 'USD', token: card.token, ...more });
  return { store, card, apiKey, folder, line, open, drain, expectCharged, sale };
}

test('a till sells online, then offline up to its allowance, and plays back after a restart', async () => {
  const { store, line, open, drain, expectCharged, sale, folder } = await newTill();
  const gift = await store.giftCard(501);
  const first = await open();
  expect(await first.sell(sale(5003, { giftCards: [{ code: gift.code }] }))).toMatchObject({
    paid: true,
    offline: false,
  });
  expect(await first.sell(sale(999_999))).toMatchObject({ paid: false, code: 'insufficient_funds' });

  line.state = 'down';
  const outcomes = await Promise.all(Array.from({ length: 6 }, () => first.sell(sale(1003))));
  expect(outcomes.map((outcome) => outcome.paid || outcome.reason).sort()).toEqual([
    ...Array(3).fill('over_total_limit'),
    true,
    true,
    true,
  ]);
  expect(await first.sell(sale(2001))).toMatchObject({ paid: false, reason: 'over_floor_limit' });
  expect(await first.sell(sale(7, { giftCards: [{ code: gift.code }] }))).toMatchObject({ reason: 'needs_gift_cards' });
  expect(
    readdirSync(folder)
      .map((name) => readFileSync(join(folder, name), 'utf8'))
      .join(),
  ).not.toContain(gift.code);
  await first.close();

  const second = await open();
  expect(second.status()).toMatchObject({ queued: 3, exposure: 3009, toCancel: 5 });
  line.state = 'up';
  await drain(second);
  await expectCharged(4502 + 3009);
});

test('a sale whose answer was lost is charged once if the till approved it, and not at all if not', async () => {
  const { line, open, drain, expectCharged, sale } = await newTill();
  const terminal = await open();
  line.state = 'deaf';
  expect(await terminal.sell(sale(1003))).toMatchObject({ paid: true, offline: true });
  expect(await terminal.sell(sale(5003))).toMatchObject({ paid: false });
  await expectCharged(6006);
  line.state = 'up';
  await drain(terminal);
  await expectCharged(1003);
});

test('an order that is rung up again is paid once', async () => {
  const { line, open, drain, expectCharged, sale } = await newTill();
  const terminal = await open();
  line.state = 'deaf';
  expect(await terminal.sell(sale(5003, { reference: 'a' }))).toMatchObject({ paid: false });
  const queued = await terminal.sell(sale(1003, { reference: 'b' }));
  expect(await terminal.sell(sale(1003, { reference: 'b' }))).toEqual(queued);
  line.state = 'up';
  await eventually(async () =>
    expect(await terminal.sell(sale(5003, { reference: 'a' }))).toMatchObject({ paid: true }),
  );
  await expect(terminal.sell(sale(5003, { reference: 'a' }))).rejects.toMatchObject({ code: 'already_paid' });
  await drain(terminal);
  await expectCharged(6006);
});

test('a listed card, a stale list and a store without offline limits get no approval', async () => {
  const { card, line, open, sale, folder } = await newTill();
  const terminal = await open();
  await stack.admin.create(`/v1/bank/cards/${card.id}/report`, { reason: 'stolen' });
  await eventually(async () => {
    line.state = 'up';
    await terminal.sync();
    line.state = 'down';
    expect(await terminal.sell(sale(1))).toMatchObject({ code: 'card_lost_or_stolen' });
  });
  await terminal.close();

  const file = join(folder, 'policy.json');
  writeFileSync(file, JSON.stringify({ ...JSON.parse(readFileSync(file, 'utf8')), syncedAt: '2020-01-01T00:00:00Z' }));
  expect(await (await open()).sell(sale(1, { token: 'tok_other' }))).toMatchObject({ reason: 'list_stale' });

  const strict = await newTill(null);
  const strictTerminal = await strict.open();
  strict.line.state = 'down';
  expect(await strictTerminal.sell(strict.sale(1))).toMatchObject({ reason: 'not_offered' });
});

test('a sale that Holdfast rejects is kept until a person deals with it', async () => {
  const { store, card, line, open, drain, sale } = await newTill();
  const terminal = await open();
  await store.create('/v1/checkouts', {
    amount: 1003,
    currency: 'USD',
    reference: 'a',
    tenders: [{ type: 'card', token: card.token }],
  });
  line.state = 'down';
  await terminal.sell(sale(1003, { reference: 'a' }));
  line.state = 'up';
  await drain(terminal);
  const { rejected } = terminal.status();
  expect(rejected).toMatchObject([{ amount: 1003, rejection: { code: 'already_paid' } }]);
  await terminal.resolve(rejected[0].key, 'dismiss');
  expect(terminal.status().rejected).toEqual([]);
});

test('bad input, a shared folder and the key of another store are refused', async () => {
  const { open, sale } = await newTill();
  const terminal = await open();
  await expect(terminal.sell(sale(10.5))).rejects.toThrow('whole number of minor units');
  await expect(terminal.sell(sale(1, { currency: 'EUR' }))).rejects.toThrow('must be USD');
  await expect(terminal.sell(sale(1, { token: '4242 4242 4242 4242' }))).rejects.toThrow('never a card number');
  await expect(open()).rejects.toThrow('another terminal is using');
  await terminal.close();
  await expect(open((await stack.newStore()).apiKey)).rejects.toThrow('belongs to the store');
});

test('holdfast terminal, killed while it sells offline, loses no sale that it approved', async () => {
  const { card, apiKey, folder, expectCharged } = await newTill({
    floorLimit: 2000,
    totalLimit: 999_999,
    maxAgeSeconds: 3600,
  });
  const args = ['terminal', '--key', apiKey, '--folder', folder];
  expect((await stack.cli([...args, '--timeout', '30'], { input: `10.03 ${card.token}\n1.999 x\n` })).stdout).toContain(
    'approved 10.03 USD online',
  );

  const deadLine = createServer((socket) => socket.resetAndDestroy()).listen(0, '127.0.0.1');
  await once(deadLine, 'listening');
  const url = `http://127.0.0.1:${deadLine.address().port}`;
  const till = spawn(process.execPath, [CLI, ...args, '--url', url, '--timeout', '0.1'], { env: cleanEnvironment() });
  let printed = '';
  const approved = () => printed.match(/approved 1.07 USD offline/g)?.length ?? 0;
  till.stdout.on('data', (text) => ((printed += text), approved() >= 5 && till.kill('SIGKILL')));
  till.stdin.write(`1.07 ${card.token}\n`.repeat(200));
  await once(till, 'close');
  deadLine.close();

  let replayed = '';
  await eventually(async () =>
    expect((replayed += (await stack.cli(args)).stdout)).toContain('0 queued (0.00 USD), 0 to cancel'),
  );
  // The kill may fall between the flush and the word "approved".
  const played = replayed.match(/played back/g)!.length;
  expect([approved(), approved() + 1]).toContain(played);
  await expectCharged(1003 + 107 * played);
});
