import { isStorableText, Problem } from '@holdfast/http-api';
import { isCurrency, toMajorUnits } from '@holdfast/money';
import { normalizeGiftCode } from '@holdfast/secrets';
import {
  amountReader,
  dateReader,
  decodeText,
  headingKey,
  intact,
  isDate,
  isUnreadable,
  quoted,
  readSheet,
  UnreadableFile,
  type DateOrder,
  type DecimalMark,
  type Sheet,
  type SheetRow,
  type Unreadable,
} from '@holdfast/spreadsheet';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Credentials } from '../card/card.rules';
import { MAX_CODE_LENGTH, MAX_PIN_LENGTH } from '../card/credentials';
import { expiryOf } from '../expiry/expiry-of';
import type { BadRow, FileCard } from './staging.rules';
import { BLOCKED, COLUMN_NAMES, NEVER, NO, SPENT, SUMMARY, TOTAL, USABLE, YES, type CardField } from './vendor-words';

const MAX_ROWS = 500_000;
const ROWS_PER_TURN = 500;

export interface FileOptions {
  readonly columns?: string;
  readonly decimal?: DecimalMark;
  readonly dateOrder?: DateOrder;
  readonly encoding?: string;
}

export interface Destination {
  readonly currency: string;
  readonly timeZone: string;
  digest(code: string, pin?: string): Credentials;
}

export interface CardFile {
  readonly cards: FileCard[];
  readonly badRows: BadRow[];
  /** The heading or position from which each field was read. */
  readonly columns: Record<string, string>;
  readonly ignoredColumns: string[];
}

/** Reads another system's export. Throws a Problem if the file as a whole cannot be read. */
export async function readCardFile(bytes: Buffer, options: FileOptions, destination: Destination): Promise<CardFile> {
  try {
    const spec = { names: COLUMN_NAMES, required: [['code'], ['balance']] as const, maxRows: MAX_ROWS };
    const sheet = await readSheet(decodeText(bytes, options.encoding), { ...spec, columns: options.columns });
    checkColumns(sheet, destination.currency);
    return await readCards(sheet, options, destination);
  } catch (error) {
    if (!(error instanceof UnreadableFile)) throw error;
    const { message, hint = 'body', line } = error;
    throw new Problem(400, 'invalid_request', message, { errors: [{ field: hint, message, line }] });
  }
}

function checkColumns(sheet: Sheet<CardField>, currency: string): void {
  const fail = (problem: string) => new UnreadableFile({ problem }, sheet.header?.line);
  if (sheet.rows.length === 0) throw fail('the file has no cards below its header.');

  const heading = sheet.heading('balance');
  const named = heading.match(/(?<![A-Za-z])[A-Z]{3}(?![A-Za-z])/g)?.find(isCurrency);
  if (named && named !== currency) throw fail(`the balances are in ${named}, and this store trades in ${currency}.`);
  if (/cents|pence|minor/i.test(heading)) throw fail(`${quoted(heading)} is not in major units, such as 19.99.`);

  // A spreadsheet keeps 15 digits of a number. One code cannot show that it lost the rest, but a whole column does.
  const long = sheet.column('code').filter((code) => /^[1-9]\d{15,}$/.test(code));
  if (long.length >= 5 && long.every((code) => /^\d{15}0+$/.test(code)))
    throw fail('every code is zeros after its 15th digit: a spreadsheet has cut them short. Export the file again.');
}

async function readCards(sheet: Sheet<CardField>, options: FileOptions, destination: Destination): Promise<CardFile> {
  const { currency } = destination;
  const balanceOf = amountReader(sheet.column('balance'), options.decimal);
  const expiryIn = expiryReader(sheet.column('expiry'), destination, options.dateOrder);
  const cards: FileCard[] = [];
  const badRows: BadRow[] = [];
  const lineOfCode = new Map<string, number>();
  let total = 0;

  function cardIn(row: SheetRow): FileCard | Unreadable[] {
    const cell = (field: CardField) => sheet.cell(row, field);
    const overflow = sheet.overflow(row);
    if (overflow) return [overflow];
    const problems: Unreadable[] = [];
    const read = <Value>(reading: Value | Unreadable) =>
      isUnreadable(reading) ? void problems.push(reading) : reading;

    const code = read(codeIn(cell('code')));
    const pin = read(pinIn(cell('pin')));
    const amount = read(
      cell('balance') ? balanceOf(cell('balance'), currency) : { problem: 'the balance is missing.' },
    );
    const expiresAt = read(expiryIn(cell('expiry')));
    const wasBlocked =
      read(blockIn(cell('status'), amount)) ??
      read(flagIn(cell('enabled'), NO, YES)) ??
      read(flagIn(cell('blocked'), YES, NO));
    if (cell('currency') && headingKey(cell('currency')) !== headingKey(currency))
      read({ problem: `the currency is ${quoted(cell('currency'))}, and this store trades in ${currency}.` });
    if (amount !== undefined && amount < 0) read({ problem: `the balance ${quoted(cell('balance'))} is negative.` });
    if (code === undefined) return problems;

    const credentials = destination.digest(code, pin);
    const earlier = lineOfCode.get(credentials.codeHash);
    if (earlier) read({ problem: `the same code is on line ${earlier}.` });
    else lineOfCode.set(credentials.codeHash, row.line);
    if (amount === undefined || problems.length > 0) return problems;
    return { ...credentials, line: row.line, amount, expiresAt, wasBlocked };
  }

  /** A vendor's total is no card. It is a check that no row above it went missing. */
  function checkTotal(row: SheetRow): Unreadable[] {
    const stated = balanceOf(sheet.cell(row, 'balance'), currency);
    if (isUnreadable(stated) || stated === total || badRows.length > 0) return [];
    const [said, found] = [stated, total].map((amount) => toMajorUnits(amount, currency));
    return [{ problem: `the total is given as ${said}, but the cards above it come to ${found}.` }];
  }

  for (const [index, row] of sheet.rows.entries()) {
    if (index % ROWS_PER_TURN === 0) await nextTurn();
    const label = sheet.cell(row, 'code') || (row.cells.find(Boolean) ?? '');
    const result = TOTAL.test(label) ? checkTotal(row) : cardIn(row);
    if (!Array.isArray(result)) {
      cards.push(result);
      total += result.amount;
    } else if (result.length > 0) {
      badRows.push({ line: row.line, message: result.map(({ problem }) => problem).join(' ') });
    }
  }
  if (!Number.isSafeInteger(total))
    throw new UnreadableFile({
      problem: 'The balances come to more than one import can hold. Send the file in parts.',
    });
  const columns = Object.entries(sheet.positions).map(
    ([field, position]) => [field, sheet.heading(field as CardField) || `column ${position + 1}`] as const,
  );
  const used = Object.values(sheet.positions);
  const ignoredColumns = sheet.header?.cells.slice(0, 100).filter((heading, at) => heading && !used.includes(at)) ?? [];
  return { cards, badRows, columns: Object.fromEntries(columns), ignoredColumns };
}

/** A leading apostrophe is how a spreadsheet is told to keep leading zeros. */
const asTyped = (cell: string) => cell.replace(/^'|\p{Cf}/gu, '');

function codeIn(cell: string): string | Unreadable {
  const code = asTyped(cell);
  if (normalizeGiftCode(code) === '') return { problem: 'the code is missing.' };
  if (/^\d+([.,]\d+E[+-]?|E\+)\d+$|^\d+[.,]0+$|^\d{1,3}(,\d{3})+$/i.test(code)) {
    const fix = 'Export it again, or format the column as text before opening it.';
    return { problem: `a spreadsheet has turned the code into the number ${quoted(code)}. ${fix}` };
  }
  if (/[*•●#]{3}|^[X -]{8,}\w{4}$/i.test(code))
    return { problem: 'the code is masked. Ask the vendor for whole codes.' };
  if (SUMMARY.test(code)) return { problem: `${quoted(code)} looks like a summary, not a card. Remove the row.` };
  if (code.length > MAX_CODE_LENGTH) return { problem: `the code is longer than ${MAX_CODE_LENGTH} characters.` };
  if (!isStorableText(code) || /\p{Cc}/u.test(code)) return { problem: 'the code holds a control character.' };
  return intact(code);
}

function pinIn(cell: string): string | undefined | Unreadable {
  const pin = asTyped(cell);
  if (NEVER.has(headingKey(pin)) && !/[*•●#\d]/.test(pin)) return undefined;
  if (pin.length > MAX_PIN_LENGTH || /^[*•●#]+$|^\d+[.,]\d/.test(pin))
    return { problem: 'the PIN is masked, too long, or was turned into a number by a spreadsheet.' };
  return intact(pin);
}

function blockIn(cell: string, amount: number | undefined): true | undefined | Unreadable {
  const word = headingKey(cell);
  if (BLOCKED.has(word)) return true;
  if (USABLE.has(word) || (SPENT.has(word) && !amount)) return undefined;
  if (SPENT.has(word)) return { problem: `the card is ${quoted(cell)}, yet it has a balance.` };
  return { problem: `the status ${quoted(cell)} is not known. Write active or blocked.` };
}

/** A date says when the card was blocked. */
function flagIn(cell: string, blocking: Set<string>, allowing: Set<string>): true | undefined | Unreadable {
  const word = headingKey(cell);
  if (blocking.has(word) || (blocking === YES && isDate(cell))) return true;
  return word === '' || allowing.has(word) ? undefined : blockIn(cell, undefined);
}

function expiryReader(column: string[], store: Destination, order?: DateOrder) {
  const distinct = new Set(column);
  const dateOf = dateReader(distinct, order);
  const read = (cell: string): string | undefined | Unreadable => {
    if (NEVER.has(headingKey(cell))) return undefined;
    const date = dateOf(cell);
    if (isUnreadable(date)) return date;
    // Expiring these at once would book their value as breakage.
    if (date < '2000')
      return { problem: `the expiry ${quoted(cell)} looks like a placeholder. Leave it empty for never.` };
    const isInstant = /^\d{4}-\d\d-\d\dT[\d:.]+(Z|[+-]\d\d:\d\d)$/.test(cell) && !Number.isNaN(Date.parse(cell));
    return expiryOf(store, isInstant ? cell : date);
  };
  // Time zone arithmetic is slow, and dates repeat.
  const known = new Map<string, ReturnType<typeof read>>();
  return (cell: string) => (known.has(cell) ? known : known.set(cell, read(cell))).get(cell);
}
