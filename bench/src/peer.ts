import { startStack } from '@holdfast/testing';
import { deepEqual } from 'node:assert/strict';
import { execFileSync, fork } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { Client } from 'pg';
import { BALANCE, CARDS, type Contestant } from './contestant';

/** Each peer, with the size of connection pool that suits it. */
export const PEER_POOLS: Readonly<Record<string, number>> = { restate: 16, dbos: 8, plain: 16 };

const HOME = join(process.env.HOLDFAST_CACHE_DIR ?? join(homedir(), '.cache', 'holdfast'), 'peers');
/** Restate takes the next two as well. */
const PORT = 22080;
const QUIET = { DO_NOT_TRACK: '1', SCARF_ANALYTICS: 'false', RESTATE_DISABLE_TELEMETRY: 'true' };

/** The peers are installed outside the project. */
function install(): void {
  cpSync('bench/peers', HOME, { recursive: true });
  execFileSync('npm', ['install', '--no-audit', '--no-fund', '--ignore-scripts', '--loglevel=error'], {
    cwd: HOME,
    env: { ...process.env, ...QUIET },
    stdio: ['ignore', 'ignore', 'inherit'],
  });
}

/** A peer gets the same PostgreSQL as Holdfast does: that of a `holdfast up` whose other processes are paused. */
export async function startPeer(name: string): Promise<Contestant> {
  install();
  const stack = await startStack();
  const { processes, databases } = stack.info();
  await stack.sql('checkout', 'CREATE DATABASE peer');
  const signalOthers = (signal: NodeJS.Signals) => {
    for (const { name, pid } of processes) if (name !== 'postgres') process.kill(pid, signal);
  };
  signalOthers('SIGSTOP');

  const databaseUrl = Object.assign(new URL(databases.checkout), { pathname: 'peer' }).href;
  const database = new Client(databaseUrl);
  await database.connect();
  await database.query(readFileSync('bench/peers/schema.sql', 'utf8'));
  for (const table of ['gift_accounts', 'card_accounts']) {
    await database.query(`INSERT INTO ${table} SELECT id, ${BALANCE} FROM generate_series(0, ${CARDS - 1}) AS id`);
    await database.query(`VACUUM ANALYZE ${table}`);
  }

  const settings = { DATABASE_URL: databaseUrl, DATA_DIR: stack.dataDir, PORT: `${PORT}`, POOL: `${PEER_POOLS[name]}` };
  const child = fork(`${name}.mjs`, {
    cwd: HOME,
    execArgv: ['--max-semi-space-size=64'],
    env: { ...QUIET, ...settings, NODE_ENV: 'production', RESTATE_LOGGING: 'WARN' },
    stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
  });
  const exited = once(child, 'exit');
  const stop = async () => {
    child.kill();
    await Promise.all([exited, database.end()]);
    signalOthers('SIGCONT');
    await stack.stop();
  };
  if ((await Promise.race([once(child, 'message'), exited]))[0] !== 'ready') {
    await stop();
    throw new Error(`${name} did not start`);
  }

  return {
    url: `http://127.0.0.1:${PORT}`,
    processes: [{ name, pid: child.pid! }, ...processes.filter(({ name }) => name === 'postgres')],
    requestOf: (sale) => ({ headers: [], body: JSON.stringify({ ...sale, currency: 'USD' }) }),
    async verify(told) {
      const { rows } = await database.query(
        `SELECT (SELECT count(*) FROM checkouts WHERE status = 'completed')::float8 AS count,
           (SELECT sum(${BALANCE} - available) FROM gift_accounts)::float8 AS gift,
           (SELECT sum(${BALANCE} - available) FROM card_accounts)::float8 AS card,
           (SELECT sum(amount) FROM postings)::float8 AS imbalance`,
      );
      deepEqual(rows[0], { count: told.count, gift: told.gift, card: told.amount - told.gift, imbalance: 0 });
      return { ledgerLagMs: 0 };
    },
    stop,
  };
}
