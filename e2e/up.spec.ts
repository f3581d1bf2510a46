import { eventually, runCli, splitOrder, startStack, type Stack } from '@holdfast/testing';
import { execSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { connect } from 'nats';
import { Client } from 'pg';

// Its mode is 700, so under root the account that runs PostgreSQL cannot pass through it.
const scratch = mkdtempSync(join(tmpdir(), 'holdfast-up-'));
const dataDir = join(scratch, 'my données');
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

describe('a running system', () => {
  let stack: Stack;
  beforeAll(async () => {
    stack = await startStack({ dataDir, args: ['--demo'] });
  }, 240_000);
  afterAll(() => stack.stop());

  test('prints a curl that pays one order with a gift card and a bank card', () => {
    const [curl] = /curl (.*\\\n)+.*/.exec(stack.output())!;
    const checkout = JSON.parse(execSync(`${curl} --silent --noproxy '*'`, { encoding: 'utf8' }));
    expect(checkout).toMatchObject({ paid: true, tenders: [{ type: 'gift_card' }, { type: 'card' }] });
    expect(checkout.tenders.filter(({ amount }) => amount > 0)).toHaveLength(2);
    expect(stack.output()).toContain(`${stack.url}/sign-in#`);
    expect(stack.output()).not.toContain(stack.info().adminKey);
  });

  test('keeps its secrets to its owner, and its servers behind passwords on loopback', async () => {
    for (const file of ['holdfast.json', 'secrets.json'])
      expect(statSync(join(dataDir, file)).mode & 0o777).toBe(0o600);
    const { databases, natsUrl } = stack.info();
    const wrong = Object.assign(new URL(databases.checkout), { password: 'wrong' });
    await expect(new Client(wrong.href).connect()).rejects.toThrow('password authentication failed');
    await expect(connect({ servers: new URL(natsUrl).host })).rejects.toThrow('Authorization Violation');
    const names = ['fsync', 'synchronous_commit', 'listen_addresses'];
    const rows = await stack.sql('checkout', 'SELECT current_setting(unnest($1::text[])) AS value', [names]);
    expect(rows.map(({ value }) => value)).toEqual(['on', 'on', '127.0.0.1']);
  });

  test('refuses a second system on its port or its data directory, in one line', async () => {
    const { port } = new URL(stack.url);
    expect(await runCli(['up', '--port', port, '--data-dir', join(scratch, 'other')])).toMatchObject({
      status: 1,
      stderr: `holdfast: port ${port} is in use; choose another with --port\n`,
    });
    const sameFolder = await runCli(['up', '--port', '0', '--data-dir', dataDir]);
    expect(sameFolder).toMatchObject({ status: 1, stderr: expect.stringMatching(/^holdfast: .* is in use by .*\n$/) });
    expect((await stack.admin.get('/v1/stores')).status).toBe(200);
  });

  test('lends its admin key to commands, but never for another URL', async () => {
    expect((await runCli(['audit', '--data-dir', dataDir])).stderr).toBe('');
    const elsewhere = stack.info().processes.find(({ name }) => name === 'reconcile')!.url!;
    const refused = await runCli(['audit', '--data-dir', dataDir, '--url', elsewhere]);
    expect(refused.stderr).toContain('needs a key');
  });

  test('restarts PostgreSQL, NATS and the edge when they die', async () => {
    const store = await stack.newStore();
    const { order } = await splitOrder(store);
    await Promise.all(['postgres', 'nats', 'edge'].map((name) => stack.kill(name)));
    await stack.ready();
    await eventually(async () =>
      expect((await store.post('/v1/checkouts', order, { key: 'after the restart' })).body.paid).toBe(true),
    );
    expect(stack.info().processes.filter(({ pid }) => !isAlive(pid))).toEqual([]);
  });

  test('leaves no process behind when it is killed or interrupted, and keeps its data', async () => {
    const store = await stack.newStore();
    const { code } = await store.giftCard(1003);
    const killed = stack.info();
    process.kill(killed.pid, 'SIGKILL');
    await eventually(() => expect(killed.processes.filter(({ pid }) => isAlive(pid))).toEqual([]));

    stack = await startStack({ dataDir });
    const card = await stack.caller(store.apiKey).post('/v1/gift-cards/lookup', { code });
    expect(card.body).toMatchObject({ balance: 1003 });

    const interrupted = stack.info();
    process.kill(interrupted.pid, 'SIGINT');
    await eventually(() => expect(isAlive(interrupted.pid)).toBe(false));
    expect(interrupted.processes.filter(({ pid }) => isAlive(pid))).toEqual([]);
    expect(existsSync(join(dataDir, 'holdfast.json'))).toBe(false);
    expect(readFileSync(join(dataDir, 'logs/postgres.log'), 'utf8')).toMatch(/is shut down\n$/);
  });
});

describe('a mistake in how it is started gets one line', () => {
  const up = (folder: string, env = {}) => runCli(['up', '--port', '0', '--data-dir', folder], { env });

  test('a count that is no number', async () => {
    expect((await runCli(['up', '--replicas', 'two'])).stderr).toMatch(/--replicas.*whole number from 1 to 8/);
  });

  test('data whose secrets are gone', async () => {
    mkdirSync(join(scratch, 'bare/postgres/data'), { recursive: true });
    expect((await up(join(scratch, 'bare'))).stderr).toMatch(/^holdfast: .*secrets.json is missing.*\n$/);
  });

  test('another secret than the data was stored under', async () => {
    mkdirSync(join(scratch, 'keyed'));
    writeFileSync(join(scratch, 'keyed/secrets.json'), JSON.stringify({ secret: 'a'.repeat(32) }));
    const { stderr } = await up(join(scratch, 'keyed'), { HOLDFAST_SECRET: 'b'.repeat(32) });
    expect(stderr).toMatch(/^holdfast: HOLDFAST_SECRET differs.*\n$/);
  });

  test('a service with no secret', async () => {
    expect(await runCli(['serve', 'checkout'])).toMatchObject({
      status: 1,
      stderr: 'holdfast: HOLDFAST_SECRET is not set\n',
    });
  });
});
