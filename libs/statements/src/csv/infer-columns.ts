import { isDate, spellingOf, type Positions, type SheetRow } from '@holdfast/spreadsheet';
import { followInOrder } from '../balances';
import type { Column } from './words';

const SAMPLE_ROWS = 100;
const MAX_COLUMNS = 16;

/** The columns of a file without a header, where a running balance proves them or only one can be the amount. */
export function inferColumns(all: readonly SheetRow[]): Positions<Column> | undefined {
  const rows = all.slice(0, SAMPLE_ROWS).filter(({ cells }) => cells.length > 1 && cells.some(isDate));
  const width = Math.max(0, ...rows.map(({ cells }) => cells.length));
  if (width > MAX_COLUMNS) return undefined;
  const columns = Array.from({ length: width }, (_, at) => ({ at, cells: rows.map(({ cells }) => cells[at] ?? '') }));
  const [date, otherDate] = columns.filter(({ cells }) => cells.every(isDate));
  if (!date || (otherDate && otherDate.cells.join() !== date.cells.join())) return undefined;

  const rest = columns.filter((column) => column !== date && column !== otherDate && column.cells.some(Boolean));
  const numeric = rest.filter(({ cells }) =>
    cells.every((cell) => cell === '' || spellingOf(cell)?.unit.match(/^\P{L}*$/u)),
  );
  const [text] = rest
    .filter((column) => !numeric.includes(column))
    .sort((a, b) => b.cells.join('').length - a.cells.join('').length);
  const found = { date: date.at, description: text?.at };

  const values = new Map(numeric.map(({ at, cells }) => [at, cells.map(roughly)]));
  const proven: Positions<Column>[] = [];
  for (const [balance, balances] of rows.length > 2 ? values : []) {
    const fits = (amounts: number[]) =>
      amounts.some(Boolean) &&
      followInOrder(amounts.map((amount, line) => ({ amount, balance: balances[line], line }))).faults === 0;
    for (const [credit, credits] of values) {
      if (credit !== balance && fits(credits)) proven.push({ amount: credit, balance });
      for (const [debit, debits] of values) {
        if (new Set([balance, credit, debit]).size < 3 || !debits.some(Boolean) || !credits.some(Boolean)) continue;
        if (fits(credits.map((amount, row) => Math.abs(amount) - Math.abs(debits[row]!))))
          proven.push({ debit, credit, balance });
      }
    }
  }
  if (proven.length === 1) return { ...found, ...proven[0] };
  const [amount, other] = numeric.filter(({ cells }) => cells.some((cell) => /[.,]\d/.test(cell)));
  return amount && !other && amount.cells.some((cell) => cell.startsWith('-'))
    ? { ...found, amount: amount.at }
    : undefined;
}

/** Hundredths, only for trying columns against each other. */
function roughly(cell: string): number {
  const { digits = '0', sign = 1 } = spellingOf(cell) ?? {};
  const [, whole = '', fraction = ''] = /^(.*?)(?:[.,](\d{1,2}))?$/.exec(digits) ?? [];
  return sign * Number(whole.replace(/\D/g, '') + fraction.padEnd(2, '0'));
}
