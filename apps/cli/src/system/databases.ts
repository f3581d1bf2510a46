import { SERVICES, type ServiceName } from '@holdfast/contracts';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from 'pg';

const CREATION_LOCK = 0x686f6c64;
const SERVER_WAIT_MS = 30_000;
/** Nothing listens yet, or PostgreSQL is starting or recovering. */
const NOT_YET = new Set(['ECONNREFUSED', 'ECONNRESET', '57P03']);

export function databaseNameOf(service: ServiceName): string {
  return `holdfast_${service.replace('-', '_')}`;
}

export function databaseUrlsOn(serverUrl: string): Record<ServiceName, string> {
  if (!/^postgres(ql)?:\/\//.test(serverUrl) || !URL.canParse(serverUrl))
    throw new Error('DATABASE_URL must look like postgres://user:password@host:5432/database');
  const urlOf = (service: ServiceName) => Object.assign(new URL(serverUrl), { pathname: databaseNameOf(service) }).href;
  return Object.fromEntries(SERVICES.map((service) => [service, urlOf(service)])) as Record<ServiceName, string>;
}

export async function connectWhenUp(url: string, waitMs = SERVER_WAIT_MS): Promise<Client> {
  const deadlineMs = Date.now() + waitMs;
  for (;;) {
    const client = new Client({ connectionString: url, connectionTimeoutMillis: 10_000 });
    try {
      await client.connect();
      return client.on('error', () => undefined);
    } catch (error) {
      const { code = '', message } = error as NodeJS.ErrnoException;
      if (!NOT_YET.has(code) || Date.now() > deadlineMs)
        throw new Error(`cannot use PostgreSQL at ${new URL(url).host}: ${message || code}`);
      await sleep(50);
    }
  }
}

/** Makes the database of each service that has none yet, and gives all their URLs. */
export async function createDatabases(serverUrl: string, waitMs?: number): Promise<Record<ServiceName, string>> {
  const urls = databaseUrlsOn(serverUrl);
  const client = await connectWhenUp(serverUrl, waitMs);
  try {
    await client.query('SELECT pg_advisory_lock($1)', [CREATION_LOCK]);
    const { rows } = await client.query<{ datname: string }>('SELECT datname FROM pg_database');
    for (const name of SERVICES.map(databaseNameOf)) {
      if (rows.some(({ datname }) => datname === name)) continue;
      await client.query(`CREATE DATABASE ${name} TEMPLATE template0 ENCODING 'UTF8'`);
    }
    return urls;
  } finally {
    await client.end();
  }
}
