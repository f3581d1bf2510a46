import { decodeText, intact, isDate, orThrow, UnreadableFile } from '@holdfast/spreadsheet';
import { isUtf8 } from 'node:buffer';
import { checkBalances } from './balances';
import { readCamt } from './camt';
import { readCsv } from './csv/csv';
import { readMt940 } from './mt940';
import { readOfx } from './ofx';
import { describe, MAX_ENTRIES, type Context, type Entry, type Statement } from './statement';

const READERS = { camt053: readCamt, mt940: readMt940, ofx: readOfx, csv: readCsv };
export type Format = keyof typeof READERS;
export const FORMATS = Object.keys(READERS) as Format[];

export interface Period {
  readonly from: string;
  readonly to: string;
}

export interface StatementFile {
  readonly format: Format;
  readonly account?: string;
  readonly entries: readonly Entry[];
  readonly opening?: number;
  readonly closing?: number;
  /** Between each one's first and last day, the file has every entry. */
  readonly periods: readonly Period[];
  /** When the file was made, or else its last date. As text, a later one sorts later. */
  readonly asOf?: string;
}

export class WrongCurrency extends UnreadableFile {}

/** Reads one account's entries from a bank's file, or throws UnreadableFile with the cause. */
export async function readStatement(bytes: Buffer, context: Context): Promise<StatementFile> {
  const text = decodeText(bytes, context.encoding ?? declaredEncoding(bytes));
  const format = formatOf(text.slice(0, 16_384));
  const statements = withoutRepeats(choose(await READERS[format](text, context), context));

  for (const statement of statements) {
    checkBalances(statement, context.currency);
    requireCurrency([...statement.currencies], context);
  }
  const entries = statements.flatMap((statement) => statement.entries);
  if (entries.length > MAX_ENTRIES)
    throw new UnreadableFile({ problem: `The file has more than ${MAX_ENTRIES} entries. Send it in parts.` });
  for (const { description } of entries) orThrow(intact(description));

  const isUnbroken = statements.every(({ opening }, at) => at === 0 || opening === statements[at - 1]?.closing);
  const periods = statements.flatMap((statement) => (statement.isPage ? [] : (periodOf(statement) ?? [])));
  const times = [
    ...periods.map(({ to }) => to),
    ...statements.flatMap(({ madeAt = '' }) => (isDay(madeAt.slice(0, 10)) ? describe(madeAt) : [])),
  ];
  return {
    format,
    account: describe(statements[0]?.account).slice(0, 100) || undefined,
    entries,
    opening: isUnbroken ? statements[0]?.opening : undefined,
    closing: isUnbroken ? statements.at(-1)?.closing : undefined,
    periods,
    asOf: times.sort().at(-1),
  };
}

/** The header of OFX 1 names a code page, though many banks write UTF-8 under it. */
function declaredEncoding(bytes: Buffer): string | undefined {
  const isDeclared = /\bCHARSET:(1252|ISO-8859-1)\b/.test(bytes.toString('latin1', 0, 1024));
  return isDeclared && !isUtf8(bytes) ? 'windows-1252' : undefined;
}

function formatOf(start: string): Format {
  if (/^\s*(OFXHEADER|<)/i.test(start) && /<(\w+:)?OFX[\s>]/i.test(start)) return 'ofx';
  if (/^\s*</.test(start)) {
    if (/<([\w.-]+:)?BkToCstmr(Stmt|AcctRpt)|<!DOCTYPE (?!html)/i.test(start)) return 'camt053';
    throw new UnreadableFile({ problem: 'The file is XML or HTML, but neither a camt.053 statement nor OFX.' });
  }
  return /(^|@@)\s*:(6[01][FM]?|25):/m.test(start) ? 'mt940' : 'csv';
}

/** A file may hold several accounts, and an account several currencies. */
function choose(statements: readonly Statement[], context: Context): Statement[] {
  if (statements.length === 0) throw new UnreadableFile({ problem: 'The file holds no statement.' });
  const keyOf = (account = '') => account.replace(/\s/g, '').toUpperCase();
  const ownCurrency = ({ currencies: [own = context.currency] }: Statement) => own;
  const accountsOf = (list: readonly Statement[]) => [...new Set(list.map(({ account }) => keyOf(account)))];
  const named = statements.filter(
    ({ account }) => !context.account || !account || keyOf(account) === keyOf(context.account),
  );
  const chosen = named.filter((statement) => ownCurrency(statement) === context.currency);
  if (chosen.length === 0) requireCurrency(named.map(ownCurrency), context);
  if (accountsOf(chosen).length === 1) return chosen;

  const problem = `The file holds the accounts ${accountsOf(statements).slice(0, 20).join(', ')}. Choose one with account=.`;
  throw new UnreadableFile({ problem, hint: 'account' });
}

function requireCurrency(currencies: readonly string[], { currency }: Context): void {
  const other = currencies.find((named) => named !== currency);
  if (other)
    throw new WrongCurrency({
      problem: `The file has amounts in ${other.slice(0, 10)}, and the account is in ${currency}.`,
    });
}

/** Files that were joined may hold one statement twice. With equal balances at its ends, it could truly have come twice. */
function withoutRepeats(statements: readonly Statement[]): readonly Statement[] {
  if (statements.length === 1) return statements;
  const keyOf = ({ opening, closing, entries }: Statement, at: number) =>
    opening === closing ? at : JSON.stringify([opening, closing, entries]);
  return [...new Map(statements.map((statement, at) => [keyOf(statement, at), statement])).values()];
}

/** A declared period counts only if the entries lie within it, for banks fill it with anything. */
function periodOf({ from = '', to = '', entries }: Statement): Period | undefined {
  const dates = [...new Set(entries.map(({ date }) => date))].sort();
  const [first, last] = [dates[0], dates.at(-1)];
  if (isDay(from) && isDay(to) && from <= (first ?? to) && (last ?? from) <= to) return { from, to };
  return first && last ? { from: first, to: last } : undefined;
}

function isDay(text: string): boolean {
  return /^\d{4}-\d\d-\d\d$/.test(text) && isDate(text);
}
