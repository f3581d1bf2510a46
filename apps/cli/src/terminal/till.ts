import { fromMajorUnits, toMajorUnits } from '@holdfast/money';
import { Terminal, type Outcome, type Sale, type StoredSale, type TerminalStatus } from '@holdfast/terminal';
import { createInterface } from 'node:readline';
import { connect, type ConnectionOptions } from '../system/connect';
import { USAGE } from './usage';

export interface TillOptions extends ConnectionOptions {
  readonly folder: string;
  readonly location?: string;
  readonly timeout: string;
}

const priceOf = ({ amount, currency }: Pick<Sale, 'amount' | 'currency'>) =>
  `${toMajorUnits(amount, currency)} ${currency}`;

function describeRejection(sale: StoredSale): string {
  const what = sale.approvedAt ? 'sale' : 'cancellation';
  return `rejected: the ${what} ${sale.key} of ${priceOf(sale)}: ${sale.rejection?.code}: ${sale.rejection?.detail}`;
}

function describeStatus({ queued, exposure, toCancel, rejected, currency, syncedAt, error }: TerminalStatus): string {
  const waiting = `${queued} queued${currency ? ` (${priceOf({ amount: exposure, currency })})` : ''}, ${toCancel} to cancel`;
  const summary = `${error ? `offline: ${error.message}` : 'online.'} ${waiting}; last synced ${syncedAt ?? 'never'}`;
  return [summary, ...rejected.map(describeRejection)].join('\n');
}

function describeOutcome(sale: Sale, outcome: Outcome): string {
  if (!outcome.paid) return `declined ${priceOf(sale)}: ${outcome.reason ?? outcome.code}: ${outcome.detail}`;
  return `approved ${priceOf(sale)} ${outcome.offline ? `offline, queued as ${outcome.key}` : `online, ${outcome.checkout.id}`}`;
}

function saleOf([price = '', ...words]: string[], currency: string | undefined): Sale {
  if (!currency) throw new Error('this till has never reached Holdfast, so it cannot sell yet');
  const amount = fromMajorUnits(price, currency);
  if (!amount || amount < 0)
    throw new Error(`a line starts with an amount such as ${toMajorUnits(1999, currency)}, or a command:\n${USAGE}`);
  const valuesOf = (name: string) =>
    words.filter((word) => word.startsWith(name)).map((word) => word.slice(name.length));
  const [tokens, references] = [words.filter((word) => !/^(gift|ref)=/.test(word)), valuesOf('ref=')];
  if (tokens.length > 1 || references.length > 1) throw new Error('a sale has at most one token and one ref=');
  return {
    amount,
    currency,
    token: tokens[0],
    reference: references[0],
    giftCards: valuesOf('gift=').map((code) => ({ code })),
  };
}

async function obey(terminal: Terminal, words: string[]): Promise<string> {
  const [first, key = ''] = words;
  if (first === 'status') return describeStatus(terminal.status());
  if (first === 'retry' || first === 'dismiss') await terminal.resolve(key, first);
  if (first === 'retry' || first === 'dismiss' || first === 'sync') return describeStatus(await terminal.sync());
  const sale = saleOf(words, terminal.status().currency);
  return describeOutcome(sale, await terminal.sell(sale));
}

export async function runTill(options: TillOptions): Promise<void> {
  const timeoutMs = Number(options.timeout) * 1000;
  if (!(timeoutMs >= 100 && timeoutMs <= 60_000)) throw new Error('--timeout must be from 0.1 to 60 seconds');
  const terminal = await Terminal.open({
    client: connect(options),
    folder: options.folder,
    location: options.location,
    timeoutMs,
    onPlayedBack: (sale, { id }) => console.log(`played back ${sale.key} of ${priceOf(sale)} as ${id}`),
    onRejected: (sale) => console.log(describeRejection(sale)),
  });
  console.log(describeStatus(terminal.status()));
  if (process.stdin.isTTY) console.log(USAGE);

  for await (const line of createInterface({ input: process.stdin })) {
    if (line.trim() === '') continue;
    try {
      console.log(await obey(terminal, line.trim().split(/\s+/)));
    } catch (error) {
      console.error(`error: ${(error as Error).message}`);
      process.exitCode = 1;
    }
  }
  console.log(describeStatus(await terminal.sync()));
  await terminal.close();
}
