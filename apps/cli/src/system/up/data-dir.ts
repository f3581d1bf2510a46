import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { writePrivateJson } from '../system-file';

export interface Secrets {
  readonly secret: string;
  readonly adminKey: string;
  readonly postgresPassword: string;
  readonly natsPassword: string;
}

function succeeds(event: Promise<unknown>): Promise<boolean> {
  return event.then(
    () => true,
    () => false,
  );
}

/** The lock is a listening socket, so it ends with this process, however that ends. False if another holds it. */
export async function tryLockingDataDir(dataDir: string): Promise<boolean> {
  mkdirSync(join(dataDir, 'logs'), { recursive: true, mode: 0o700 });
  const { dev, ino } = statSync(dataDir, { bigint: true });
  const name = `holdfast-${dev}-${ino}`;
  // Only Linux has sockets without a file. Elsewhere the file outlives its process, and is stale if nothing answers.
  const address = process.platform === 'linux' ? `\0${name}` : `/tmp/${name}.lock`;
  if (process.platform !== 'linux' && !(await succeeds(once(connect(address).unref(), 'connect'))))
    rmSync(address, { force: true });
  const lock = createServer((socket) => socket.destroy()).listen(address);
  return succeeds(once(lock.unref(), 'listening'));
}

export async function lockDataDir(dataDir: string): Promise<void> {
  if (!(await tryLockingDataDir(dataDir)))
    throw new Error(`${dataDir} is in use by another holdfast; stop that, or choose another with --data-dir`);
}

export function hasPrivateDatabase(dataDir: string): boolean {
  return existsSync(join(dataDir, 'postgres', 'data'));
}

/** This file exists from the start of a restore to its end. */
export function restoreMarkOf(dataDir: string): string {
  return join(dataDir, 'restoring');
}

export function readSecrets(dataDir: string): Secrets | undefined {
  const path = join(dataDir, 'secrets.json');
  return existsSync(path) ? (JSON.parse(readFileSync(path, 'utf8')) as Secrets) : undefined;
}

/** Makes them on the first run. The environment may bring its own secret then, and its own admin key at any time. */
export function keepSecrets(dataDir: string, given: { secret?: string; adminKey?: string }): Secrets {
  const path = join(dataDir, 'secrets.json');
  if (given.secret && given.secret.length < 32) throw new Error('HOLDFAST_SECRET must have at least 32 characters');
  if (given.adminKey && given.adminKey.length < 24)
    throw new Error('HOLDFAST_ADMIN_KEY must have at least 24 characters');

  const stored = readSecrets(dataDir);
  if (!stored && hasPrivateDatabase(dataDir))
    throw new Error(`${path} is missing, and the data beside it cannot be used without it; restore it from a backup`);
  if (stored && given.secret && given.secret !== stored.secret)
    throw new Error(`HOLDFAST_SECRET differs from the one in ${path}, under which codes and keys are stored`);

  const random = () => randomBytes(24).toString('hex');
  const secrets = stored ?? {
    secret: given.secret || random(),
    adminKey: given.adminKey || `hf_admin_${random()}`,
    postgresPassword: random(),
    natsPassword: random(),
  };
  if (!stored) writePrivateJson(path, secrets);
  return { ...secrets, adminKey: given.adminKey || secrets.adminKey };
}
