import { calendarDate, quoted, UnreadableFile } from '@holdfast/spreadsheet';
import { readMarkup, type Element } from './markup';
import {
  decimalAmount,
  describe,
  idOf,
  negated,
  referenceIn,
  type Context,
  type Entry,
  type Statement,
} from './statement';

/** OFX 1 (SGML) and 2 (XML), and so QFX: bank and credit card statements. */
export async function readOfx(text: string, context: Context): Promise<Statement[]> {
  const statements: Statement[] = [];
  let rows: Row[] = [];
  let madeAt: string | undefined;
  // Banks that write SGML seldom escape a < in a payee's name.
  const markup = text.includes('<![CDATA[')
    ? text
    : text.replace(/<(?![!?]|\/?[\w.:]+( [\w:]+="[^"<]*")*\s*\/?>)/g, '&lt;');

  await readMarkup(markup, {
    isLenient: true,
    take(element) {
      if (element.name === 'DTSERVER')
        madeAt = /^\d{14}/.exec(element.text)?.[0].replace(/(....)(..)(..)(..)(..)/, '$1-$2-$3T$4:$5:');
      if (element.name === 'INVSTMTRS')
        throw new UnreadableFile({ problem: 'this is an investment statement, not a bank statement.' });
      if (element.name === 'STMTTRN' || element.name === 'STMTTRNP') rows.push(rowOf(element));
      else if (element.name === 'STMTRS' || element.name === 'CCSTMTRS') {
        statements.push({ ...statementOf(element, rows, context), madeAt });
        rows = [];
      } else return false;
      return true;
    },
  });
  return statements;
}

interface Row extends Omit<Entry, 'amount'> {
  /** Still text, as the statement's currency is not known until it ends. */
  readonly amount: string;
  readonly type?: string;
  readonly currency?: string;
}

/** An element without an end tag holds those that follow it, so values are looked for at any depth. */
function valueOf(element: Element | undefined, name: string): string | undefined {
  return element?.find(name)?.text || undefined;
}

function rowOf(row: Element): Row {
  if (valueOf(row, 'CORRECTFITID'))
    throw new UnreadableFile({ problem: 'corrections by CORRECTFITID are not read. Export the period again.' });
  const posted = valueOf(row, row.name === 'STMTTRN' ? 'DTPOSTED' : 'DTTRAN') ?? '';
  const date = dateOf(posted);
  if (!date)
    throw new UnreadableFile({ problem: `the transaction's date ${quoted(posted)} is not of the form 20270131.` });
  const type = valueOf(row, 'TRNTYPE')?.toUpperCase();
  return {
    amount: valueOf(row, 'TRNAMT') ?? '',
    type,
    // With ORIGCURRENCY the amount has been converted already, and with CURRENCY it has not.
    currency: valueOf(row.find('CURRENCY'), 'CURSYM')?.toUpperCase(),
    date,
    description: describe(valueOf(row, 'NAME'), valueOf(row, 'MEMO')),
    pending: row.name === 'STMTTRNP' || type === 'HOLD',
    bankId: idOf(valueOf(row, 'FITID')),
    reference: referenceIn(row.everyText()),
  };
}

function statementOf(element: Element, rows: readonly Row[], context: Context): Statement {
  const own = valueOf(element, 'CURDEF')?.toUpperCase();
  const amounts = rows.map(({ amount }) => decimalAmount(amount, own, context));
  const isUnsigned =
    amounts.every((amount) => amount >= 0) && rows.some(({ type }, at) => type === 'DEBIT' && amounts[at] !== 0);
  const isTyped = rows.every(({ type }) => type === 'DEBIT' || type === 'CREDIT');
  if (isUnsigned && !isTyped && !context.sign) {
    const problem =
      'The file has debits with positive amounts. Give sign=normal if they are money in, or sign=inverted.';
    throw new UnreadableFile({ problem, hint: 'sign' });
  }
  const isFlipped = (type?: string) => (context.sign ? context.sign === 'inverted' : isUnsigned && type === 'DEBIT');
  const closing = valueOf(element.find('LEDGERBAL'), 'BALAMT');
  return {
    account: valueOf(element, 'ACCTID'),
    currencies: new Set([own, ...rows.map(({ currency }) => currency)].filter((currency) => currency !== undefined)),
    entries: rows.map(({ type, currency, ...row }, at) => ({
      ...row,
      amount: isFlipped(type) ? negated(amounts[at]!) : amounts[at]!,
    })),
    closing: closing === undefined ? undefined : decimalAmount(closing, own, context),
    from: dateOf(valueOf(element, 'DTSTART')),
    to: dateOf(valueOf(element, 'DTEND')),
  };
}

/** The day as the bank wrote it, whatever the zone. */
function dateOf(text = ''): string | undefined {
  const [, year, month, day] = /^(\d{4})-?(\d\d)-?(\d\d)/.exec(text) ?? [];
  return calendarDate(Number(year), Number(month), Number(day));
}
