import { SERVICES } from '@holdfast/contracts';
import { eventually, failedAuditChecks, keepBusy, runCli, splitOrder, startStack, type Stack } from '@holdfast/testing';
import { appendFileSync, cpSync, existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const STORED = join(__dirname, 'stored/v1');
const scratch = mkdtempSync(join(tmpdir(), 'holdfast-backup-'));
const at = (name: string) => join(scratch, name);
let stack: Stack;

async function restoreAndStart(backup: string, dataDir: string): Promise<void> {
  expect(await runCli(['restore', backup, '--data-dir', dataDir])).toMatchObject({ status: 0, stderr: '' });
  stack = await startStack({ dataDir });
}

afterAll(async () => {
  await stack?.stop();
  rmSync(scratch, { recursive: true, force: true });
});

// The oldest comes last, so that the tests below go on with migrated data.
describe.each([
  ['v2', at('newest')],
  ['v1', at('first')],
])('data stored in format %s', (format, dataDir) => {
  const backup = join(__dirname, 'stored', format);
  const expected = JSON.parse(readFileSync(join(backup, 'expected.json'), 'utf8'));
  beforeAll(async () => {
    await stack?.stop();
    await restoreAndStart(backup, dataDir);
  }, 240_000);

  async function expectAsStored(): Promise<void> {
    // Jobs that came due while the data lay stored are overdue until the workers have reached them.
    await eventually(async () => expect(await failedAuditChecks(stack.admin)).toEqual([]));
    for (const [path, body] of Object.entries(expected.answers))
      expect((await stack.caller(expected.apiKey).get(path)).body).toMatchObject(body as object);
  }

  test('reads as it did, and passes the audit', expectAsStored);

  test('is rebuilt from its events', async () => {
    expect(await runCli(['replay', '--data-dir', dataDir])).toMatchObject({ status: 0 });
    await expectAsStored();
  });

  test('can be worked on', async () => {
    const store = stack.caller(expected.apiKey);
    const refunds = `/v1/checkouts/${expected.checkoutId}/refunds`;
    expect((await store.post(refunds, { amount: 103 })).body.status).toBe('succeeded');
    const order = { amount: 101, currency: 'USD', tenders: [{ type: 'gift_card', code: expected.giftCode }] };
    expect((await store.post('/v1/checkouts', order)).body.paid).toBe(true);
  });
});

test('a backup taken under load restores to whole books, with its keys and codes', async () => {
  const store = await stack.newStore();
  const { code } = await store.giftCard(1003);
  const { order } = await splitOrder(store);
  const first = await store.post('/v1/checkouts', order, { key: 'first' });
  const paidIds: string[] = [];
  const stop = keepBusy(4, async () =>
    paidIds.push((await store.create('/v1/checkouts', (await splitOrder(store)).order)).id),
  );
  await eventually(() => expect(paidIds.length).toBeGreaterThan(5));
  const paidBefore = [...paidIds];
  const backup = await runCli(['backup', at('backup'), '--data-dir', at('first')]);
  expect(await stop()).toEqual([]);
  expect(backup).toMatchObject({ status: 0, stderr: '' });
  for (const file of ['.', ...readdirSync(at('backup'))])
    expect(statSync(join(at('backup'), file)).mode & 0o077).toBe(0);
  await stack.stop();

  await restoreAndStart(at('backup'), at('second'));
  expect(await failedAuditChecks(stack.admin)).toEqual([]);
  const restored = stack.caller(store.apiKey);
  for (const id of paidBefore) expect((await restored.get(`/v1/checkouts/${id}`)).body.paid).toBe(true);
  expect((await restored.post('/v1/checkouts', order, { key: 'first' })).text).toBe(first.text);
  expect((await restored.post('/v1/gift-cards/lookup', { code })).body.balance).toBe(1003);
}, 180_000);

test('a stopped system can be backed up', async () => {
  expect(await runCli(['backup', at('cold'), '--data-dir', at('first')])).toMatchObject({ status: 0 });
  expect(readdirSync(at('cold'))).toEqual(expect.arrayContaining(SERVICES.map((name) => `${name}.dump`)));
});

test('neither command overwrites anything', async () => {
  expect((await runCli(['restore', STORED, '--data-dir', at('first')])).stderr).toContain('is not empty');
  expect((await runCli(['backup', at('first'), '--data-dir', at('second')])).stderr).toContain('is not empty');
  const env = { DATABASE_URL: stack.info().databases.checkout };
  const { stderr } = await runCli(['restore', STORED, '--data-dir', at('outside')], { env });
  expect(stderr).toContain('holdfast_checkout is not empty');
});

test('a damaged or unfinished backup is refused before anything is made', async () => {
  cpSync(STORED, at('damaged'), { recursive: true });
  const restore = async () => (await runCli(['restore', at('damaged'), '--data-dir', at('never')])).stderr;
  appendFileSync(at('damaged/bank.dump'), 'x');
  expect(await restore()).toBe('holdfast: bank.dump in the backup is damaged\n');
  rmSync(at('damaged/backup.json'));
  expect(await restore()).toContain('is not a finished backup');
  expect(existsSync(at('never'))).toBe(false);
});
