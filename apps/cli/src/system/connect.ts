import { createClient } from '@holdfast/client';
import type { Command } from 'commander';
import { DEFAULT_DATA_DIR, readSystemFile } from './system-file';

export interface ConnectionOptions {
  readonly url?: string;
  readonly key?: string;
  readonly store?: string;
  readonly dataDir?: string;
}

export function withConnectionOptions(command: Command): Command {
  return command
    .option('--url <url>', 'where Holdfast is (default: HOLDFAST_URL, or the one running in the data directory)')
    .option('--key <key>', "an API key (default: HOLDFAST_KEY, or the data directory's admin key)")
    .option('--store <id>', 'the store to act for, with the admin key')
    .option('--data-dir <folder>', 'the data directory of a running `holdfast up`', DEFAULT_DATA_DIR);
}

/** Options come first, then HOLDFAST_URL and HOLDFAST_KEY, then holdfast.json. */
export function connectionOf(options: ConnectionOptions): { url: string; key: string; storeId?: string } {
  const { dataDir = DEFAULT_DATA_DIR, store: storeId } = options;
  const givenUrl = options.url || process.env.HOLDFAST_URL;
  const givenKey = options.key || process.env.HOLDFAST_KEY;
  const local = givenUrl && givenKey ? undefined : readSystemFile(dataDir);

  const url = givenUrl || local?.url;
  if (!url) throw new Error(`no Holdfast is running in ${dataDir}: start \`holdfast up\`, or give --data-dir or --url`);
  if (!/^https?:\/\//.test(url) || !URL.canParse(url)) throw new Error(`${url} is not an http:// or https:// URL`);
  // The local admin key goes to the local system and nowhere else.
  const key = givenKey || (local?.url === new URL(url).origin ? local.adminKey : undefined);
  if (!key) throw new Error(`${url} needs a key: give --key or set HOLDFAST_KEY`);
  return { url, key, storeId };
}

export function connect(options: ConnectionOptions): ReturnType<typeof createClient> {
  return createClient(connectionOf(options));
}
