import { Runner, sqlMigration, streamTableV1, systemOrigin, WRITE_PATH_MIGRATIONS } from '@holdfast/event-store';
import { defineAggregate, refuse } from '@holdfast/rules';
import { CrashPoints } from '@holdfast/sandbox';
import { useStack } from '@holdfast/testing';
import { randomUUID } from 'node:crypto';
import { DataSource } from 'typeorm';

// A runner decides on what it expects to be stored. Here two of them share a database, so that it is wrong.

const stack = useStack();
const Tallies = defineAggregate<number, { type: 'Counted' }>({
  name: 'tally',
  table: 'tallies',
  evolve: (count = 0) => count + 1,
  inFlight: () => true,
});
const origin = systemOrigin('test', 'test');
let databaseUrl: string, one: Runner, other: Runner, id: string;

beforeAll(async () => {
  await stack.sql('checkout', 'CREATE DATABASE forecast');
  databaseUrl = new URL('/forecast', stack.info().databases.checkout).href;
  const migrations = [...WRITE_PATH_MIGRATIONS, sqlMigration('Tallies1800000000000', streamTableV1('tallies'))];
  await (
    await new DataSource({ type: 'postgres', url: databaseUrl, migrations, migrationsRun: true }).initialize()
  ).destroy();
});
afterAll(() => stack.sql('checkout', 'DROP DATABASE forecast WITH (FORCE)'));
beforeEach(() => {
  [one, other] = [1, 2].map(
    () => new Runner({ service: 'test', databaseUrl, crashPoints: new CrashPoints('test', {}) }),
  );
  id = randomUUID();
});
afterEach(() => Promise.all([one.stop(), other.stop()]));

const counted = () => [Tallies.append(id, { type: 'Counted' })];
const command = (rule) => ({ needs: [Tallies.byId(id)], decide: (streams) => rule(streams.get(Tallies, id)) });
const run = (runner: Runner, rule) => runner.run(command(rule), origin, (streams) => streams.get(Tallies, id));

test.each([
  ['appends', counted],
  ['does nothing', (count) => (count === 2 ? counted() : [])],
  ['refuses', (count) => (count === 2 ? counted() : refuse('conflict', 'too_soon', 'Too soon.'))],
  ['throws', (count) => (expect(count).toBe(2), counted())],
])('a rule that %s on an outdated stream is decided again', async (_name, rule) => {
  expect([await run(one, counted), await run(other, counted)]).toEqual([1, 2]);
  expect(await run(one, rule)).toBe(3);
});

test('nothing is assumed of a database that was away', async () => {
  await run(one, counted);
  const database = await new DataSource({ type: 'postgres', url: databaseUrl }).initialize();
  // As a standby that took over without the last commit.
  await database.query(`SET session_replication_role = replica; DELETE FROM events; DELETE FROM tallies`);
  await database.destroy();
  await stack.sql(
    'checkout',
    `SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity WHERE datname = 'forecast'`,
  );
  expect(await run(one, counted)).toBe(1);
});

test.each([
  ['run again', counted],
  ['be refused', (count) => (count ? refuse('conflict', 'too_late', 'Too late.') : counted())],
])('a repeated request gets its stored reply, although its command would %s', async (_name, rule) => {
  const reply = (streams) => ({ status: 200, body: { count: streams.get(Tallies, id) } });
  const request = {
    recordId: id,
    fingerprint: '',
    resourceId: id,
    sealed: null,
    origin,
    command: command(rule),
    reply,
  };
  const answer = { status: 200, body: '{"count":1}' };
  expect(await one.request(request, 0)).toMatchObject({ ...answer, isReplay: false });
  expect(await other.request({ ...request, resourceId: 'another' }, 0)).toMatchObject({ ...answer, isReplay: true });
  expect(await run(other, () => [])).toBe(1);
});
