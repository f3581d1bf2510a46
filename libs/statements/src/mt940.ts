import { calendarDate, fullYear, quoted, UnreadableFile } from '@holdfast/spreadsheet';
import {
  decimalAmount,
  describe,
  eachInTurns,
  idOf,
  negated,
  referenceIn,
  type Context,
  type Entry,
  type Statement,
} from './statement';

// Only known tags start a field: a wrapped time of day can begin a line with ":12:".
const TAG = /^:(20|21|25P?|28[CD]?|6[02][FM]?|61|6[45]|86|NS|13D|34F|90[CD]):/;
const END_OF_MESSAGE = /^(-\s*$|-\}|-XXX|\{\d:)/;
const BALANCE = /^([CD]) ?(\d{6})([A-Z]{3})? *([\d,.]+)$/i;
// Value date, booking day, mark, the currency's last letter, amount, type and references.
const ENTRY = /^(\d{6})(\d{4}| {4})?(R?[CD]) ?[A-Z]? *(\d+(?:[,.]\d*)?)(?:[A-Z][\w ]{3}|\s*$)(.*)$/i;

interface Field {
  readonly tag: string;
  readonly line: number;
  readonly lines: string[];
}

interface Draft {
  readonly account?: string;
  readonly opening: Balance;
  readonly entries: Entry[];
}

interface Balance {
  readonly amount: number;
  readonly date?: string;
  readonly currency?: string;
  /** It ends or begins a page, not the statement. */
  readonly isInterim: boolean;
}

/** SWIFT MT940, bare or in its message envelope. */
export async function readMt940(text: string, context: Context): Promise<Statement[]> {
  const statements: Statement[] = [];
  let account: string | undefined;
  let draft: Draft | undefined;
  let details: Field[] = [];

  const endEntry = () => {
    const [entry, ...information] = details;
    if (entry && draft) draft.entries.push(entryOf(entry, information, draft.opening.currency, context));
    details = [];
  };
  await eachInTurns(fieldsOf(text), (field) => {
    const { tag, line } = field;
    if (tag === '86' || tag === 'NS') return void (details.length > 0 && details.push(field));
    if (/^6[012]/.test(tag)) endEntry();
    if (tag.startsWith('25') && !draft) account = field.lines[0]?.trim();
    else if (tag.startsWith('60')) {
      if (draft)
        throw new UnreadableFile(
          { problem: 'a statement begins before the last one has its closing balance (:62F:).' },
          line,
        );
      draft = { account, opening: balanceOf(field, context), entries: [] };
    } else if (tag === '61' || tag.startsWith('62')) {
      if (!draft) throw new UnreadableFile({ problem: `:${tag}: comes without an opening balance (:60F:).` }, line);
      if (tag === '61') return void details.push(field);
      statements.push(statementOf(draft, balanceOf(field, context)));
      draft = undefined;
    }
  });
  if (draft) throw new UnreadableFile({ problem: 'The file is cut short: it ends without a closing balance (:62F:).' });
  return statements;
}

function* fieldsOf(text: string): Generator<Field> {
  let field: Field | undefined;
  let line = 0;
  for (const [, raw = ''] of text.matchAll(/([^\r\n]*)(?:\r*\n|\r|$)/g)) {
    line++;
    // Older German files separate fields with @@.
    for (const part of raw.replace(/^.*\{4:(?=:)|\p{Cc}/gu, '').split('@@')) {
      const [prefix = '', tag] = TAG.exec(part.trimStart()) ?? [];
      if (tag === undefined && !END_OF_MESSAGE.test(part)) {
        if (field && field.lines.length < 100) field.lines.push(part);
        continue;
      }
      if (field) yield field;
      field = tag === undefined ? undefined : { tag, line, lines: [part.trimStart().slice(prefix.length)] };
    }
  }
  if (field) yield field;
}

function statementOf({ account, opening, entries }: Draft, closing: Balance): Statement {
  return {
    account,
    currencies: new Set([opening.currency, closing.currency].filter((currency) => currency !== undefined)),
    entries,
    opening: opening.amount,
    closing: closing.amount,
    from: opening.date,
    to: closing.date,
    isPage: opening.isInterim || closing.isInterim,
  };
}

function balanceOf({ tag, line, lines: [text = ''] }: Field, context: Context): Balance {
  const [, mark, date = '', code, digits] = BALANCE.exec(text.trim().replace(/-\}?.*$/, '')) ?? [];
  if (digits === undefined) throw new UnreadableFile({ problem: `${quoted(text)} is not a balance.` }, line);
  const currency = code?.toUpperCase();
  const amount = decimalAmount(digits, currency, context, line);
  return {
    amount: mark?.toUpperCase() === 'D' ? negated(amount) : amount,
    date: dayOf(date),
    currency,
    isInterim: tag.endsWith('M'),
  };
}

function entryOf(
  { line, lines }: Field,
  information: readonly Field[],
  currency: string | undefined,
  context: Context,
): Entry {
  // Some banks break the line before the amount.
  const [text = '', ...supplement] = ENTRY.test(lines[0] ?? '')
    ? lines
    : [lines.slice(0, 2).join(''), ...lines.slice(2)];
  const [, valueDate = '', bookingDay = '', mark = '', digits, references = ''] = ENTRY.exec(text.trimStart()) ?? [];
  const date = digits === undefined ? undefined : bookingDate(valueDate, bookingDay.trim());
  if (digits === undefined || date === undefined)
    throw new UnreadableFile({ problem: `${quoted(text)} is not a statement line.` }, line);
  const amount = decimalAmount(digits, currency, context, line);
  const [ownReference, bankReference] = references.split('//');
  return {
    // The reversal of a credit takes money out.
    amount: /^(D|RC)$/i.test(mark) ? negated(amount) : amount,
    date,
    description: describe(...information.map(narrativeOf)) || describe(...supplement) || (idOf(ownReference) ?? ''),
    pending: false,
    bankId: idOf(bankReference),
    reference: referenceIn(
      [references, ...information.map(({ lines }) => lines.join('').replace(/\?\d\d/g, ''))].join(' '),
    ),
  };
}

function narrativeOf({ lines }: Field): string {
  const joined = lines.join('');
  // A full line was cut wherever the limit of 65 fell, and a shorter one was ended on purpose.
  if (!/^\d{3}\?\d\d/.test(joined)) return lines.map((line) => (line.length >= 60 ? line : `${line} `)).join('');
  // The German layout: ?00 is the kind of booking, ?2x and ?6x the purpose, ?32 and ?33 the other party.
  const parts = joined.split('?');
  const textOf = (codes: RegExp) =>
    parts
      .slice(1)
      .flatMap((part) => (codes.test(part) ? part.slice(2) : []))
      .join('');
  return describe(textOf(/^3[23]/), textOf(/^00/), textOf(/^[26]\d/));
}

/** The booking day has no year, so it takes the one that puts it nearest the value date. */
function bookingDate(valueDate: string, bookingDay: string): string | undefined {
  if (bookingDay === '' || bookingDay === '0000') return dayOf(valueDate);
  const months = Number(bookingDay.slice(0, 2)) - Number(valueDate.slice(2, 4));
  const year = fullYear(valueDate.slice(0, 2)) - (Math.abs(months) > 6 ? Math.sign(months) : 0);
  return dayOf(String(year).slice(2) + bookingDay);
}

/** Banks that count 30 days to every month book on 30 February, which is taken as the month's last day. */
function dayOf(digits: string): string | undefined {
  const [year, month, day] = [fullYear(digits.slice(0, 2)), Number(digits.slice(2, 4)), Number(digits.slice(4))];
  const isLateFebruary = month === 2 && (day === 29 || day === 30);
  return isLateFebruary ? (calendarDate(year, 2, 29) ?? calendarDate(year, 2, 28)) : calendarDate(year, month, day);
}
