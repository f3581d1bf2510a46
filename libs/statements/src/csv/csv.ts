import { isCurrency } from '@holdfast/money';
import {
  dateReader,
  isDate,
  orThrow,
  quoted,
  readSheet,
  spellingOf,
  UnreadableFile,
  type Sheet,
  type SheetRow,
} from '@holdfast/spreadsheet';
import { followBalance, UnbalancedStatement, type Run, type Step } from '../balances';
import {
  describe,
  eachInTurns,
  idOf,
  MAX_ENTRIES,
  negated,
  referenceIn,
  type Context,
  type Entry,
  type Statement,
} from '../statement';
import { inferColumns } from './infer-columns';
import { Amounts, hasTrailingMark, isBlank } from './signs';
import { isPending, isVoid, NAMES, summaryOf, type Column } from './words';

interface Sorted {
  readonly entries: SheetRow[];
  /** Text from the rows below an entry. */
  readonly continuations: Map<SheetRow, string>;
  readonly balances: { opening?: SheetRow; closing?: SheetRow };
}

export async function readCsv(text: string, context: Context): Promise<Statement[]> {
  const sheet = await readSheet(text, {
    names: NAMES,
    required: [['date'], ['amount', 'debit', 'credit']],
    columns: context.columns,
    maxRows: 2 * MAX_ENTRIES,
    infer: inferColumns,
  });
  if (!sheet.has('amount') && sheet.has('debit') !== sheet.has('credit') && !context.columns) {
    const [found, lacking] = sheet.has('debit') ? ['debit', 'credit'] : ['credit', 'debit'];
    const problem = `There is a ${found} column and no ${lacking} column. Map it, as in columns=${lacking}=4, or give columns=${lacking}= if there is none.`;
    throw new UnreadableFile({ problem, hint: 'columns' });
  }
  const { entries: rows, continuations, balances } = await sortRows(sheet);
  const currencies = currenciesOf(sheet, rows);
  if ([...currencies].some((currency) => currency !== context.currency)) return [{ currencies, entries: [] }];

  const amounts = new Amounts(sheet, rows, context);
  const readDate = dateReader(
    rows.map((row) => dateText(sheet, row)),
    context.dateOrder,
  );
  const entries: Entry[] = [];
  const steps: (Step & { fee: number })[] = [];
  let lastDate = '';
  await eachInTurns(rows, (row) => {
    const cell = (field: Column) => sheet.cell(row, field);
    const written = dateText(sheet, row);
    const date = written === '' ? '' : orThrow(readDate(written), row.line);
    const pending = isRowPending(sheet, row);
    const amount = amounts.of(row);
    if (date > lastDate) lastDate = date;
    if (!pending)
      steps.push({
        amount,
        balance: amounts.cell(row, 'balance'),
        fee: Math.abs(amounts.cell(row, 'fee') ?? 0),
        line: row.line,
      });
    entries.push({
      amount,
      date,
      description: describe(cell('payee'), cell('description') || cell('memo'), continuations.get(row)),
      pending,
      bankId: idOf(cell('id')),
      reference: referenceIn(row.cells.join(' ')),
    });
  });

  const { run, isFeeApart } = balanceRun(steps, context);
  const fees = new Map(isFeeApart ? steps.map(({ line, fee }) => [line, fee]) : []);
  const stated = (row?: SheetRow) => row && statedBalance(sheet, row, amounts);
  const [opening, closing] = [stated(balances.opening), stated(balances.closing)];
  // A balance above the header is often today's, so alone it says nothing about where the rows end.
  const isRunKept = run.opening !== undefined && (opening === undefined || closing === undefined);
  return [
    {
      currencies,
      entries: entries.map((entry, at) => {
        const fee = fees.get(rows[at]!.line) ?? 0;
        return entry.date && !fee
          ? entry
          : { ...entry, amount: entry.amount - fee, date: entry.date || lastDate || context.today };
      }),
      opening: isRunKept ? run.opening : opening,
      closing: isRunKept ? run.closing : closing,
    },
  ];
}

/** Empty for a pending row that has no date. */
function dateText(sheet: Sheet<Column>, row: SheetRow): string {
  const booked = sheet.cell(row, 'date');
  return isBlank(booked) || isPending(booked) ? sheet.cell(row, 'startDate') : booked;
}

function isRowPending(sheet: Sheet<Column>, row: SheetRow): boolean {
  const [booked, status] = [sheet.cell(row, 'date'), sheet.cell(row, 'status')];
  if (/^pending$/i.test(sheet.heading('status')) && /^(true|yes|y|1)$/i.test(status)) return true;
  return (
    isPending(status) ||
    (!/^\d/.test(booked) && isPending(booked)) ||
    (isBlank(booked) && sheet.cell(row, 'startDate') !== '')
  );
}

/** Tells entries from balances, totals and text. A row with money in it is never passed over without a reason. */
async function sortRows(sheet: Sheet<Column>): Promise<Sorted> {
  const sorted: Sorted = { entries: [], continuations: new Map(), balances: {} };
  const { entries, continuations, balances } = sorted;
  const noteBalance = (row: SheetRow, hasDate: boolean) => {
    const summary = summaryOf(row.cells, hasDate);
    if (summary === 'opening') balances.opening ??= row;
    if (summary === 'closing') balances.closing = row;
    return summary;
  };
  for (const row of sheet.title) noteBalance(row, false);

  await eachInTurns(sheet.rows.entries(), ([at, row]) => {
    const date = dateText(sheet, row);
    const hasDate = /\d/.test(date) && (/^\d/.test(date) || isDate(date));
    if (noteBalance(row, hasDate) || isVoid(sheet.cell(row, 'status'))) return;
    const money = (['amount', 'debit', 'credit'] as const)
      .map((field) => sheet.cell(row, field))
      .filter((cell) => !isBlank(cell));
    const fail = (problem: string) => orThrow({ problem }, row.line);

    if (hasDate || (money.length > 0 && isRowPending(sheet, row))) {
      if (!hasTrailingMark(sheet, row)) orThrow(sheet.overflow(row), row.line);
      if (money.length > 0) entries.push(row);
      else if (!showsBalanceOnly(sheet, at)) fail('the row has a date and no amount.');
    } else if (money.some((cell) => /\d/.test(cell))) {
      fail(date === '' ? 'the row has an amount and no date.' : `${quoted(date)} is not a date.`);
    } else if (date === '' && money.length === 0 && entries.length > 0) {
      const above = entries.at(-1)!;
      continuations.set(above, describe(continuations.get(above), sheet.cell(row, 'description')));
    }
  });
  return sorted;
}

/** As against an entry that has lost its amount. */
function showsBalanceOnly(sheet: Sheet<Column>, at: number): boolean {
  const [above, own, below] = [at - 1, at, at + 1].map((place) => sheet.cell(sheet.rows[place], 'balance'));
  return (
    own !== '' &&
    (own === above || own === below || /balance|saldo|solde/i.test(sheet.cell(sheet.rows[at], 'description')))
  );
}

function currenciesOf(sheet: Sheet<Column>, rows: readonly SheetRow[]): Set<string> {
  const headings = (['amount', 'debit', 'credit'] as const).flatMap(
    (field) => /(?<=[a-z][ _(]+)[A-Z]{3}\b/.exec(sheet.heading(field)) ?? [],
  );
  const cells = new Set(rows.map((row) => sheet.cell(row, 'currency').toUpperCase()));
  return new Set([...headings.filter(isCurrency), ...[...cells].filter((cell) => /^[A-Z]{3}$/.test(cell))]);
}

/** A running balance also shows whether a fee column is part of the amount or comes on top of it. */
function balanceRun(
  steps: readonly (Step & { fee: number })[],
  { currency, sign }: Context,
): { run: Run; isFeeApart?: boolean } {
  const run = followBalance(steps);
  if (!run.fault) return { run };
  const withFees = followBalance(steps.map((step) => ({ ...step, amount: step.amount - step.fee })));
  if (!withFees.fault) return { run: withFees, isFeeApart: true };
  // A card's balance is often what is owed.
  const owed = followBalance(steps.map((step) => ({ ...step, balance: step.balance && negated(step.balance) })));
  if (!owed.fault && sign) return { run: owed };

  const { computed, stated, line } = run.fault;
  const [hint, advice] = owed.fault
    ? (['columns', 'If the export leaves rows out on purpose, give columns=balance= to skip this check.'] as const)
    : ([
        'sign',
        'The balance moves against the amounts. Give sign=inverted if positive amounts are money out, or else sign=normal.',
      ] as const);
  throw new UnbalancedStatement(BigInt(computed), stated, currency, { line, hint, advice });
}

function statedBalance(sheet: Sheet<Column>, row: SheetRow, amounts: Amounts): number | undefined {
  const isInTable = row.line > (sheet.header?.line ?? 0) && row.cells.length > 3;
  if (isInTable && sheet.cell(row, 'balance') !== '') return amounts.cell(row, 'balance');
  if (isInTable && spellingOf(sheet.cell(row, 'amount'))) return amounts.of(row);
  const text = row.cells.findLast((cell) => spellingOf(cell) && !isDate(cell));
  return text === undefined ? undefined : amounts.parse(text, row.line);
}
