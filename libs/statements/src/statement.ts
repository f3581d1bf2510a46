import { isCurrency } from '@holdfast/money';
import { amountReader, orThrow, type DateOrder, type DecimalMark } from '@holdfast/spreadsheet';
import { setImmediate } from 'node:timers/promises';

export const SIGNS = ['normal', 'inverted'] as const;
export const MAX_ENTRIES = 250_000;
const MAX_DESCRIPTION = 1000;

/** What a person can say where a file leaves it open. */
export interface Hints {
  readonly dateOrder?: DateOrder;
  readonly sign?: (typeof SIGNS)[number];
  readonly decimal?: DecimalMark;
  readonly encoding?: string;
  readonly columns?: string;
  /** Which of a file's accounts to read. */
  readonly account?: string;
}

export interface Context extends Hints {
  /** The account's, which a file that names none is taken to be in. */
  readonly currency: string;
  /** For pending rows in a file without any date. */
  readonly today: string;
}

export interface Entry {
  /** Money in is positive. */
  readonly amount: number;
  /** The booking date, YYYY-MM-DD. */
  readonly date: string;
  readonly description: string;
  readonly pending: boolean;
  /** Not to be trusted: banks leave it out, repeat it, and count it anew in each file. */
  readonly bankId?: string;
  /** A payout, payment or refund that the entry names. */
  readonly reference?: string;
}

/** One account's entries over one period. A file may hold several. */
export interface Statement {
  readonly account?: string;
  /** Every currency that its entries and balances name, its own first. */
  readonly currencies: ReadonlySet<string>;
  readonly entries: readonly Entry[];
  readonly opening?: number;
  readonly closing?: number;
  /** The period that it declares. */
  readonly from?: string;
  readonly to?: string;
  /** One page of a statement, so the period has other entries too. */
  readonly isPage?: boolean;
  /** When the bank made it: YYYY-MM-DD, and perhaps THH:MM:SS. */
  readonly madeAt?: string;
}

/** Joins what is not empty or said already. */
export function describe(...parts: readonly (string | undefined)[]): string {
  let text = '';
  for (const part of parts) {
    const clean = part
      ?.slice(0, 2 * MAX_DESCRIPTION)
      .replace(/[\s\p{Cc}]+/gu, ' ')
      .trim();
    if (clean && !text.includes(clean)) text = clean.includes(text) ? clean : `${text} ${clean}`;
  }
  return text
    .slice(0, MAX_DESCRIPTION)
    .normalize()
    .replace(/\p{Surrogate}/gu, '');
}

export function idOf(text: string | undefined): string | undefined {
  const id = describe(text?.slice(0, 255));
  return /^(0*|NONREF|NOTPROVIDED|N\/A)$/i.test(id) ? undefined : id;
}

/** Holdfast's ids, which a bank may have put in capitals, and Stripe's payout ids. */
export function referenceIn(text: string): string | undefined {
  if (!text.includes('_')) return undefined;
  return /\b(?:po|pay|ref)_[0-9a-f]{32}\b/i.exec(text)?.[0].toLowerCase() ?? /\bpo_[0-9A-Za-z]{24}\b/.exec(text)?.[0];
}

const READERS = { point: amountReader([], 'point'), comma: amountReader([], 'comma') };

/** For formats whose last mark is the decimal one. A statement in another currency is refused or passed over later. */
export function decimalAmount(text: string, currency: string | undefined, context: Context, line?: number): number {
  const read = READERS[/,\d*$/.test(text) ? 'comma' : 'point'];
  const digits = text.replace(/^([+-]?)\s*0+(?=\d)/, '$1');
  return orThrow(read(digits, currency && isCurrency(currency) ? currency : context.currency), line);
}

/** Zero stays zero, never -0. */
export function negated(amount: number): number {
  return 0 - amount;
}

/** Like forEach, but other work gets a turn now and then. */
export async function eachInTurns<Item>(items: Iterable<Item>, visit: (item: Item) => void): Promise<void> {
  let count = 0;
  for (const item of items) {
    visit(item);
    if (++count % 2000 === 0) await setImmediate();
  }
}
