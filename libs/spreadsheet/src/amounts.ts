import { exponentOf, fromMajorUnits, MAX_AMOUNT } from '@holdfast/money';
import { intact } from './text';
import { isUnreadable, quoted, type Unreadable } from './unreadable';

export const DECIMAL_MARKS = ['point', 'comma'] as const;
export type DecimalMark = (typeof DECIMAL_MARKS)[number];

/** Gives minor units. */
export type AmountReader = (text: string, currency: string) => number | Unreadable;

/** An amount as it is written. */
export interface Spelling {
  /** Digits with their marks. Spaces and apostrophes between groups have become `_`. */
  readonly digits: string;
  /** A minus, brackets or DR give -1; a plus or CR gives 1. */
  readonly sign?: 1 | -1;
  /** A currency's symbol or code. */
  readonly unit: string;
}

const FORMS: Record<DecimalMark, RegExp> = {
  point: /^(\d*|[1-9]\d{0,2}(?:[,_]\d{2,3})*[,_]\d{3})(?:\.(\d*))?$/,
  comma: /^(\d*|[1-9]\d{0,2}(?:[._]\d{3})+)(?:,(\d*))?$/,
};

/**
 * Reads amounts in major units, such as `$1,234.50`, `1.234,50 €`, `(12.00)` or `12.00 DR`. Whether `1,234` has a
 * decimal mark is settled by `decimal` or by the other cells of its column; otherwise it is refused.
 */
export function amountReader(column: Iterable<string>, decimal?: DecimalMark): AmountReader {
  const columnMark = decimal ?? markOfColumn(column);
  return (text, currency) => {
    const spelling = spellingOf(text);
    if (!spelling) {
      const decoded = intact(text);
      return isUnreadable(decoded) ? decoded : { problem: `${quoted(text)} is not an amount.` };
    }
    const { digits, sign, unit } = spelling;
    if (unit !== '' && !unitsOf(currency).has(unit.toUpperCase())) {
      return { problem: `${quoted(text)} is not an amount in ${currency}.` };
    }
    const mark = columnMark ?? markByCurrency(digits, currency);
    if (!mark) {
      const problem = `${quoted(text)} is ambiguous: its mark may set off thousands or decimals. Give decimal=point or decimal=comma.`;
      return { problem, hint: 'decimal' };
    }
    const [, whole, fraction = ''] = FORMS[mark].exec(digits) ?? [];
    if (whole === undefined) {
      return {
        problem: `${quoted(text)} is not an amount with a decimal ${mark}, as the others are.`,
        hint: 'decimal',
      };
    }
    if (/[1-9]/.test(fraction.slice(exponentOf(currency)))) {
      return {
        problem: `${quoted(text)} is ambiguous or too precise: ${currency} has ${exponentOf(currency)} decimal places.`,
      };
    }
    const amount = fromMajorUnits(`${sign === -1 ? '-' : ''}${whole.replace(/\D/g, '')}.${fraction}`, currency);
    return amount !== undefined && Math.abs(amount) <= MAX_AMOUNT
      ? amount
      : { problem: `${quoted(text)} is too large.` };
  };
}

export function spellingOf(text: string): Spelling | undefined {
  if (text.length > 60) return undefined;
  if (/^-?\d[\d.,]*$/.test(text)) {
    return text.startsWith('-') ? { digits: text.slice(1), sign: -1, unit: '' } : { digits: text, unit: '' };
  }
  const plain = text
    .normalize('NFKC')
    .replace(/[\u2010-\u2015\u2212]/g, '-')
    .replace(/^'|\p{Cf}/gu, '')
    .replace(/(?<=\d)[.,]--?(?=\D*$)/, '') // 12,- is a round 12
    .replace(/(?<=\p{L})\./gu, '')
    .replace(/(?<=\d)[ '’](?=\d)/g, '_');
  const [, before = '', digits, after = ''] = /^([^\d.,]*)([.,]?\d[\d.,_]*)([^\d.,]*)$/.exec(plain) ?? [];
  if (digits === undefined) return undefined;

  const marks = /[-+]|\(.*\)|\b(?:CR|DR|DB)\b/gi;
  const around = `${before} ${after}`;
  const signs = (around.match(marks) ?? []).map((mark) => (/^(\+|CR)$/i.test(mark) ? 1 : -1));
  const unit = around
    .replace(/\((.*)\)/, '$1')
    .replace(marks, '')
    .trim();
  if (new Set(signs).size > 1 || !/^[\p{L}\p{Sc}]{0,4}$/u.test(unit)) return undefined;
  return { digits, sign: signs[0], unit };
}

function markOfColumn(column: Iterable<string>): DecimalMark | undefined {
  for (const text of column) {
    const digits = spellingOf(text)?.digits;
    if (digits === undefined) continue;
    const [point, comma] = [FORMS.point.test(digits), FORMS.comma.test(digits)];
    if (point !== comma) return point ? 'point' : 'comma';
  }
  return undefined;
}

/** With nothing else to go by, 1,999 yen and 1.999 dinars are how those currencies are written. */
function markByCurrency(digits: string, currency: string): DecimalMark | undefined {
  if (!/[.,]/.test(digits)) return 'point';
  return exponentOf(currency) === (digits.includes(',') ? 0 : 3) ? 'point' : undefined;
}

const LOCAL_UNITS: Record<string, string[]> = {
  JPY: ['円'],
  CNY: ['元', 'RMB'],
  CHF: ['FR', 'SFR'],
  INR: ['RS'],
  KRW: ['원'],
};
const knownUnits = new Map<string, Set<string>>();

function unitsOf(currency: string): Set<string> {
  let units = knownUnits.get(currency);
  if (!units) {
    const format = new Intl.NumberFormat('en', { style: 'currency', currency, currencyDisplay: 'narrowSymbol' });
    const symbol =
      format
        .formatToParts(1)
        .find(({ type }) => type === 'currency')
        ?.value.toUpperCase() ?? currency;
    const prefixed = [1, 2, 3].map((length) => currency.slice(0, length) + symbol);
    knownUnits.set(currency, (units = new Set([currency, symbol, ...prefixed, ...(LOCAL_UNITS[currency] ?? [])])));
  }
  return units;
}
