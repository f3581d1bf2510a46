import { toMajorUnits } from '@holdfast/money';
import { createWriteStream } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { connect, type ConnectionOptions } from '../system/connect';

interface ExportOptions extends ConnectionOptions {
  readonly format: 'csv' | 'hledger';
  readonly from?: string;
  readonly to?: string;
  readonly output?: string;
}

export async function printBalances(options: ConnectionOptions & { asOf?: string }): Promise<void> {
  const response = await connect(options).download('/v1/ledger/balances', { query: { asOf: options.asOf } });
  // Read as text, because a balance may be past what a double holds exactly.
  const { data } = JSON.parse((await response.text()).replace(/"balance":(-?\d+)/g, '"balance":"$1"')) as {
    data: { account: string; currency: string; balance: string }[];
  };
  for (const { account, currency, balance } of data)
    console.log(`${account.padEnd(28)}${toMajorUnits(BigInt(balance), currency).padStart(18)} ${currency}`);
}

export async function exportLedger({ format, from, to, output, ...connection }: ExportOptions): Promise<void> {
  const { body } = await connect(connection).download('/v1/ledger/export', { query: { format, from, to } });
  if (!output) return pipeline(body!, process.stdout).catch(unlessReaderLeft);
  // Half a ledger would look like a whole one, so the file gets its name only when it is complete.
  const partial = `${output}.${process.pid}.partial`;
  try {
    await pipeline(body!, createWriteStream(partial));
    await rename(partial, output);
  } catch (cause) {
    await rm(partial, { force: true });
    throw new Error(`${output} was not written: ${(cause as Error).message}`, { cause });
  }
}

/** As `head` does. */
function unlessReaderLeft(error: NodeJS.ErrnoException): void {
  if (error.code !== 'EPIPE') throw error;
}
