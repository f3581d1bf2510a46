import { SERVICES } from '@holdfast/contracts';
import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { databaseUrlsOn } from '../databases';
import { readSystemFile, writePrivateJson } from '../system-file';
import { hasPrivateDatabase, readSecrets, tryLockingDataDir } from '../up/data-dir';
import { writeManifest } from './manifest';
import { runTool, withPrivateServer, type Databases } from './server';
import { withSnapshots } from './snapshots';

export async function backUp(folder: string, dataDir: string): Promise<void> {
  if (existsSync(folder) && readdirSync(folder).length > 0) throw new Error(`${folder} is not empty`);
  const { DATABASE_URL, HOLDFAST_SECRET, HOLDFAST_ADMIN_KEY } = process.env;
  const stored = readSecrets(dataDir);
  if (!stored && !DATABASE_URL) throw new Error(`${dataDir} holds no data; give --data-dir, or set DATABASE_URL`);
  const secret = (DATABASE_URL && HOLDFAST_SECRET) || stored?.secret;
  if (!secret) throw new Error('HOLDFAST_SECRET is not set, and a backup without it could not be used');

  const save = async (databases: Databases) => {
    process.umask(0o077);
    mkdirSync(folder, { recursive: true });
    const urls = SERVICES.map((service) => databases[service]);
    await withSnapshots(urls, async (snapshots, takenAt) => {
      for (const [index, service] of SERVICES.entries()) {
        const file = join(folder, `${service}.dump`);
        await runTool('pg_dump', databases[service], [
          '--format=custom',
          `--snapshot=${snapshots[index]}`,
          `--file=${file}`,
        ]);
      }
      writePrivateJson(join(folder, 'secrets.json'), { secret, adminKey: HOLDFAST_ADMIN_KEY || stored?.adminKey });
      await writeManifest(folder, takenAt);
      console.log(`Saved the state at ${takenAt.toISOString()} in ${folder}. It holds the secrets: keep it private.`);
    });
  };

  if (DATABASE_URL || !stored) return save(databaseUrlsOn(DATABASE_URL!));
  if (await tryLockingDataDir(dataDir)) {
    if (!hasPrivateDatabase(dataDir)) throw new Error(`${dataDir} has no database of its own; set DATABASE_URL`);
    return withPrivateServer(dataDir, stored.postgresPassword, (serverUrl) => save(databaseUrlsOn(serverUrl)));
  }
  const running = readSystemFile(dataDir);
  if (!running) throw new Error(`the system in ${dataDir} is starting or stopping; try again in a moment`);
  return save(running.databases);
}
