import { SERVICES } from '@holdfast/contracts';
import { createHash } from 'node:crypto';
import { createReadStream, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { writePrivateJson } from '../system-file';

const FORMAT = 1;
const FILES = ['secrets.json', ...SERVICES.map((service) => `${service}.dump`)];

interface Manifest {
  readonly format: number;
  readonly takenAt: string;
  readonly sha256: Readonly<Record<string, string>>;
}

async function digestOf(path: string): Promise<string> {
  const hash = createHash('sha256');
  await pipeline(createReadStream(path), hash);
  return hash.digest('hex');
}

/** Written last, so a folder without one is a backup that did not finish. */
export async function writeManifest(folder: string, takenAt: Date): Promise<void> {
  const sha256: Record<string, string> = {};
  for (const file of FILES) sha256[file] = await digestOf(join(folder, file));
  writePrivateJson(join(folder, 'backup.json'), { format: FORMAT, takenAt, sha256 });
}

/** Throws unless the backup is whole. Gives the time that it was taken. */
export async function checkBackup(folder: string): Promise<string> {
  const path = join(folder, 'backup.json');
  if (!existsSync(path)) throw new Error(`${folder} is not a finished backup: it has no backup.json`);
  const { format, takenAt, sha256 } = JSON.parse(readFileSync(path, 'utf8')) as Manifest;
  if (format !== FORMAT) throw new Error(`${folder} has backup format ${format}, which this release cannot read`);
  for (const file of FILES) {
    if (!existsSync(join(folder, file))) throw new Error(`the backup lacks ${file}`);
    if ((await digestOf(join(folder, file))) !== sha256[file]) throw new Error(`${file} in the backup is damaged`);
  }
  return takenAt;
}
