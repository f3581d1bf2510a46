import { headingKey } from './columns';
import { quoted, type Unreadable } from './unreadable';

export const DATE_ORDERS = ['dmy', 'mdy', 'ymd'] as const;
export type DateOrder = (typeof DATE_ORDERS)[number];

/** Gives YYYY-MM-DD. */
export type DateReader = (text: string) => string | Unreadable;

type Readings = Partial<Record<DateOrder, string>>;

const TIME_OF_DAY =
  /(?:T|,?\s+|\s*-\s+)\d{1,2}:\d{2}(?::\d{2}(?:[.,]\d+)?)?\s*(?:[ap]m)?\s*(?:[a-z]{1,4})?(?:[+-]\d{2}:?(?:\d{2})?)?$/i;
const LANGUAGES = ['en', 'de', 'fr', 'es', 'it', 'nl', 'pt', 'sv', 'da', 'nb'];

/**
 * Reads dates in numbers or with a month's name, and drops a time of day. Whether 01/02/2024 is in January is settled
 * by `order` or by the other cells of its column; otherwise it is refused.
 */
export function dateReader(column: Iterable<string>, order?: DateOrder): DateReader {
  const known = new Map<string, Readings>();
  for (const text of column) {
    const day = withoutTime(text);
    if (!known.has(day)) known.set(day, readingsOf(day));
  }
  const orders = order ? [order] : possibleOrders(known);

  return (text) => {
    const day = withoutTime(text);
    const readings = known.get(day) ?? readingsOf(day);
    const [date, other] = new Set(orders.flatMap((candidate) => readings[candidate] ?? []));
    if (date !== undefined && other === undefined) return date;
    if (date !== undefined) {
      const hints = orders.map((candidate) => `dateOrder=${candidate}`).join(' or ');
      return {
        problem: `${quoted(text)} is ambiguous: it may be ${date} or ${other}. Give ${hints}.`,
        hint: 'dateOrder',
      };
    }
    if (isDate(text)) {
      const basis = order ? `dateOrder=${order}` : `the order of the other dates (dateOrder=${orders[0]})`;
      return { problem: `${quoted(text)} does not fit ${basis}.`, hint: 'dateOrder' };
    }
    const serial = /^\d{5}([.,]\d+)?$/.test(text) ? ' A spreadsheet made it a number: format the column as dates.' : '';
    return { problem: `${quoted(text)} is not a date.${serial}` };
  };
}

/** True if the text is a date in some order. */
export function isDate(text: string): boolean {
  return Object.values(readingsOf(withoutTime(text))).some(Boolean);
}

/** YYYY-MM-DD, or undefined if the calendar has no such day. */
export function calendarDate(year: number, month: number, day: number): string | undefined {
  const date = new Date(Date.UTC(year, month - 1, day));
  const exists = year >= 1900 && year <= 9999 && date.getUTCMonth() === month - 1 && date.getUTCDate() === day;
  return exists ? date.toISOString().slice(0, 10) : undefined;
}

export function fullYear(digits: string): number {
  const year = Number(digits);
  return digits.length > 2 ? year : year + (year < 80 ? 2000 : 1900);
}

function withoutTime(text: string): string {
  return text.slice(0, 80).normalize('NFKC').replace(TIME_OF_DAY, '');
}

function possibleOrders(known: ReadonlyMap<string, Readings>): DateOrder[] {
  const open = [...known].filter(([, { dmy, mdy, ymd }]) => dmy !== mdy || dmy !== ymd);
  let orders: DateOrder[] = ['dmy', 'mdy'];
  // 24/03/12 may begin with its year. That is worth asking only if the first number changes less than the last.
  const spread = (pattern: RegExp) => new Set(open.map(([text]) => pattern.exec(text)?.[0])).size;
  if (open.every(([, { ymd }]) => ymd) && spread(/^\d+/) < spread(/\d+$/)) orders.push('ymd');

  for (const [, readings] of open) {
    const fitting = orders.filter((order) => readings[order]);
    if (fitting.length > 0) orders = fitting;
  }
  // No country writes the month first with full stops.
  const isDotted = open.length > 0 && open.every(([text]) => /^\d+\. ?\d+\./.test(text));
  return isDotted && orders.includes('dmy') ? orders.filter((order) => order !== 'mdy') : orders;
}

function readingsOf(text: string): Readings {
  const words = text
    .replace(/^(mon|tue|wed|thu|fri|sat|sun)[a-z]*,? |(?<=\d)(st|nd|rd|th)\b|\bde\b/gi, '')
    .replace(/[年月日년월일]/g, ' ')
    .replace(/^((?:19|20)\d\d)([01]\d)([0-3]\d)(\d{6})?$/, '$1-$2-$3')
    .replace(/^(\d\d)(\d\d)(20\d\d)$/, '$1/$2/$3');
  const parts = /^[\p{L}\d\s./,'-]*$/u.test(words) ? (words.match(/\d+|\p{L}+/gu) ?? []) : [];
  const [first, second, third] = parts;
  if (first === undefined || second === undefined || third === undefined || parts.length > 3) return {};

  const dateOf = (year: string, month: string, day: string) =>
    /^(\d\d){1,2}$/.test(year) && day.length <= 2
      ? calendarDate(fullYear(year), monthOf(month), Number(day))
      : undefined;
  const [dmy, mdy, ymd] = [dateOf(third, second, first), dateOf(third, first, second), dateOf(first, second, third)];
  if (/^\d{4}$/.test(first)) return { dmy: ymd, mdy: ymd, ymd };
  if (/\D/.test(first + second)) return { dmy: dmy ?? mdy, mdy: dmy ?? mdy, ymd: dmy ?? mdy };
  return { dmy, mdy, ymd };
}

let monthNames: (readonly [name: string, month: number])[] | undefined;

/** A name may be cut short to three letters or more, if only one month begins so. */
function monthOf(word: string): number {
  if (/^\d+$/.test(word)) return word.length <= 2 ? Number(word) : NaN;
  monthNames ??= LANGUAGES.flatMap((language) =>
    (['long', 'short'] as const).flatMap((month) => {
      const format = new Intl.DateTimeFormat(language, { month, timeZone: 'UTC' });
      return Array.from({ length: 12 }, (_, at) => [headingKey(format.format(Date.UTC(2000, at))), at + 1] as const);
    }),
  );
  const key = headingKey(word);
  const [month, other] = new Set(monthNames.filter(([name]) => name.startsWith(key)).map(([, number]) => number));
  return key.length >= 3 && month !== undefined && other === undefined ? month : NaN;
}
