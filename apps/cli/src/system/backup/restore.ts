import { SERVICES } from '@holdfast/contracts';
import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { connectWhenUp, createDatabases, databaseNameOf } from '../databases';
import { keepSecrets, lockDataDir, readSecrets, restoreMarkOf } from '../up/data-dir';
import { checkBackup } from './manifest';
import { runTool, tablesOf, withPrivateServer, type Databases } from './server';

async function emptyDatabasesOn(serverUrl: string): Promise<Databases> {
  const databases = await createDatabases(serverUrl);
  for (const service of SERVICES) {
    const client = await connectWhenUp(databases[service]);
    const tables = await tablesOf(client).finally(() => client.end());
    if (tables.length > 0) throw new Error(`${databaseNameOf(service)} is not empty, and a restore overwrites nothing`);
  }
  return databases;
}

export async function restore(folder: string, dataDir: string): Promise<void> {
  const takenAt = await checkBackup(folder);
  await lockDataDir(dataDir);
  if (readdirSync(dataDir).some((name) => name !== 'logs'))
    throw new Error(`${dataDir} is not empty, and a restore overwrites nothing; choose another with --data-dir`);
  const { DATABASE_URL } = process.env;
  const outside = DATABASE_URL ? await emptyDatabasesOn(DATABASE_URL) : undefined;

  const load = async (databases: Databases) => {
    for (const service of SERVICES)
      await runTool('pg_restore', databases[service], ['--single-transaction', '--', join(folder, `${service}.dump`)]);
  };
  writeFileSync(restoreMarkOf(dataDir), '', { flush: true });
  const { postgresPassword } = keepSecrets(dataDir, readSecrets(folder)!);
  if (outside) await load(outside);
  else await withPrivateServer(dataDir, postgresPassword, async (serverUrl) => load(await emptyDatabasesOn(serverUrl)));
  rmSync(restoreMarkOf(dataDir));
  console.log(`Restored the state at ${takenAt}. Start it with: holdfast up --data-dir ${dataDir}`);
}
