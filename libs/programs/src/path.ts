import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

export const IS_ROOT = process.getuid?.() === 0;
export const PATH = (process.env.PATH ?? '').split(delimiter).filter(Boolean);

export function firstHolding(folders: readonly string[], program: string): string | undefined {
  return folders.map((folder) => join(folder, program)).find((path) => existsSync(path));
}

export function findOnPath(program: string): string | undefined {
  return firstHolding([...PATH, '/usr/sbin', '/usr/local/sbin'], program);
}
