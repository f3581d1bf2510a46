import {
  amountReader,
  orThrow,
  quoted,
  spellingOf,
  UnreadableFile,
  type Sheet,
  type SheetRow,
} from '@holdfast/spreadsheet';
import { negated, type Context } from '../statement';
import { directionOf, type Column } from './words';

const MONEY: readonly Column[] = ['amount', 'debit', 'credit', 'balance', 'fee'];

/** A file's amounts. Banks show which way money went by a sign, by two columns, or by a word in a third. */
export class Amounts {
  private readonly read: ReturnType<typeof amountReader>;
  /** The position of the column that says debit or credit. */
  private readonly flag: number | undefined;
  private readonly isSplit: boolean;
  private readonly hasMinus: boolean;
  /** Some banks write a whole column of debits, or of credits, with a minus. */
  private readonly columnSigns: { debit: number; credit: number };

  constructor(
    private readonly sheet: Sheet<Column>,
    rows: readonly SheetRow[],
    private readonly context: Context,
  ) {
    const column = (field: Column) => (sheet.has(field) ? rows.map((row) => sheet.cell(row, field)) : []);
    const signOf = (field: Column) => {
      const moving = column(field).filter((cell) => /[1-9]/.test(cell));
      return moving.every((cell) => spellingOf(cell)?.sign === -1) ? -1 : 1;
    };
    this.read = amountReader(MONEY.flatMap(column), context.decimal);
    this.isSplit = !sheet.has('amount') || (sheet.has('debit') && sheet.has('credit'));
    this.columnSigns = { debit: signOf('debit'), credit: signOf('credit') };
    this.hasMinus = column('amount').some((cell) => spellingOf(cell)?.sign === -1);
    if (this.isSplit) return;
    this.flag = this.hasMinus ? undefined : flagColumnOf(sheet, rows);
    if (this.flag === undefined && !context.sign) this.requireSigns(rows);
  }

  /** Money in is positive. */
  of(row: SheetRow): number {
    const amount = this.asWritten(row);
    if (this.context.sign !== 'inverted') return amount;
    // An amount that is marked as a credit or a debit says what it is.
    const marks = this.hasMinus ? /CR|DR/i : /CR|\+/i;
    return !this.isSplit && marks.test(this.amountText(row)) ? amount : negated(amount);
  }

  cell(row: SheetRow, field: Column): number | undefined {
    const text = this.sheet.cell(row, field);
    return isBlank(text) ? undefined : this.parse(text, row.line);
  }

  parse(text: string, line: number): number {
    return orThrow(this.read(text, this.context.currency), line);
  }

  private asWritten(row: SheetRow): number {
    if (this.isSplit) {
      const { debit, credit } = this.columnSigns;
      return credit * (this.cell(row, 'credit') ?? 0) - debit * (this.cell(row, 'debit') ?? 0) + 0;
    }
    const amount = this.parse(this.amountText(row), row.line);
    return this.flag !== undefined && directionOf(row.cells[this.flag] ?? '') === -1 ? negated(amount) : amount;
  }

  private amountText(row: SheetRow): string {
    const text = this.sheet.cell(row, 'amount');
    return hasTrailingMark(this.sheet, row) ? `${text} ${row.cells.at(-1)}` : text;
  }

  /** An amount without a sign is money in, unless the file gives reason to doubt that. */
  private requireSigns(rows: readonly SheetRow[]): void {
    const isUnsigned = (row: SheetRow) => /[1-9]/.test(this.amountText(row)) && !spellingOf(this.amountText(row))?.sign;
    const debits = rows.filter((row) => directionOf(this.sheet.cell(row, 'direction')) === -1);
    const unsignedDebits = debits.filter(isUnsigned);
    const marksCredits = !this.hasMinus && rows.some((row) => /CR|\+/i.test(this.amountText(row)));
    const row =
      unsignedDebits.length * 2 > debits.length ? unsignedDebits[0] : marksCredits ? rows.find(isUnsigned) : undefined;
    if (!row) return;
    const problem = `${quoted(this.amountText(row))} is ambiguous: it has no sign, and may be money out. Give sign=inverted if such amounts are, or sign=normal.`;
    throw new UnreadableFile({ problem, hint: 'sign' }, row.line);
  }
}

/** Under an unknown heading, a column must show both ways: a D or a dash on every row could mean anything. */
function flagColumnOf(sheet: Sheet<Column>, rows: readonly SheetRow[]): number | undefined {
  const { direction } = sheet.positions;
  const mapped = Object.values(sheet.positions);
  const others = [...(sheet.header?.cells.keys() ?? [])].filter((at) => !mapped.includes(at));
  return [direction ?? [], ...others].flat().find((at) => {
    const wayOf = ({ cells }: SheetRow) => directionOf(cells[at] ?? '');
    return rows.every(wayOf) && (at === direction || new Set(rows.map(wayOf)).size === 2);
  });
}

export function isBlank(cell: string): boolean {
  return cell === '' || cell === '-' || cell === '--';
}

/** Card issuers put CR in a last column that has no heading. */
export function hasTrailingMark({ header }: Sheet<Column>, { cells }: SheetRow): boolean {
  return cells.length - 1 === header?.cells.length && /^(CR|DR)$/i.test(cells.at(-1) ?? '');
}
