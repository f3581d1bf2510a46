import type { SystemFile } from '@holdfast/contracts';
import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

export const DEFAULT_DATA_DIR = '.holdfast';

export function readSystemFile(dataDir: string): SystemFile | undefined {
  const path = join(dataDir, 'holdfast.json');
  return existsSync(path) ? (JSON.parse(readFileSync(path, 'utf8')) as SystemFile) : undefined;
}

export function writeSystemFile(dataDir: string, system: SystemFile): void {
  writePrivateJson(join(dataDir, 'holdfast.json'), system);
}

export function removeSystemFile(dataDir: string): void {
  rmSync(join(dataDir, 'holdfast.json'), { force: true });
}

/** A reader sees the old file or the new one, never half of it. */
export function writePrivateJson(path: string, value: unknown): void {
  writeFileSync(`${path}.new`, `${JSON.stringify(value, null, 2)}\n`, { mode: 0o600, flush: true });
  renameSync(`${path}.new`, path);
}
