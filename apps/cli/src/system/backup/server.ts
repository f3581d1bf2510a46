import type { ServiceName } from '@holdfast/contracts';
import { runProgram } from '@holdfast/programs';
import { join } from 'node:path';
import type { Client } from 'pg';
import { connectWhenUp } from '../databases';
import { environmentFor, findPostgresTool } from '../programs';
import { startPostgres } from '../up/postgres';
import { Supervisor } from '../up/supervisor';

export type Databases = Readonly<Record<ServiceName, string>>;

/** Runs a stopped data directory's PostgreSQL, and nothing else, for as long as `use` takes. */
export async function withPrivateServer<Result>(
  dataDir: string,
  password: string,
  use: (serverUrl: string) => Promise<Result>,
): Promise<Result> {
  const supervisor = new Supervisor(join(dataDir, 'logs'));
  try {
    const serverUrl = await startPostgres(supervisor, dataDir, password, 1);
    await (await Promise.race([connectWhenUp(serverUrl, Infinity), supervisor.gaveUp])).end();
    return await use(serverUrl);
  } finally {
    await supervisor.stop();
  }
}

export async function tablesOf(client: Client): Promise<string[]> {
  const { rows } = await client.query<{ name: string }>(
    `SELECT quote_ident(tablename) AS name FROM pg_tables WHERE schemaname = current_schema() ORDER BY tablename`,
  );
  return rows.map(({ name }) => name);
}

export async function runTool(name: 'pg_dump' | 'pg_restore', databaseUrl: string, args: string[]): Promise<void> {
  const client = await connectWhenUp(databaseUrl);
  const { rows } = await client.query<{ server_version: string }>('SHOW server_version').finally(() => client.end());
  const program = await findPostgresTool(name, parseInt(rows[0]!.server_version));
  // Any user can read a command line.
  const url = new URL(databaseUrl);
  const password = url.password && { PGPASSWORD: decodeURIComponent(url.password) };
  url.password = '';
  const env = { ...process.env, ...environmentFor(program), ...password };
  await runProgram(program, [`--dbname=${url.href}`, '--no-password', '--no-owner', '--no-acl', ...args], { env });
}
