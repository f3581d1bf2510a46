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

/** ISO 20022 camt.053 of any version, and the camt.052 reports that share its shape. */
export async function readCamt(text: string, context: Context): Promise<Statement[]> {
  const statements: Statement[] = [];
  let entries: Entry[] = [];
  let currencies = new Set<string>();
  let listed = 0;
  let header: Element | undefined;

  await readMarkup(text, {
    isLenient: false,
    take(element) {
      if (element.name === 'GrpHdr') header = element;
      else if (element.name === 'Ntry') {
        listed++;
        const currency = currencyOf(element);
        if (currency) currencies.add(currency);
        const entry = entryOf(element, context);
        if (entry) entries.push(entry);
      } else if (element.name === 'Stmt' || element.name === 'Rpt') {
        const statement = statementOf(element, header, { entries, currencies }, context);
        const declared = element.at('TxsSummry/TtlNtries/NbOfNtries');
        if (
          declared !== undefined &&
          statement.opening === undefined &&
          !statement.isPage &&
          Number(declared) !== listed
        ) {
          throw new UnreadableFile({
            problem: `the statement counts ${quoted(declared)} entries, and lists ${listed}.`,
          });
        }
        statements.push(statement);
        [entries, currencies, listed] = [[], new Set(), 0];
      } else return false;
      return true;
    },
  });
  return statements;
}

function statementOf(
  element: Element,
  header: Element | undefined,
  read: Pick<Statement, 'entries' | 'currencies'>,
  context: Context,
): Statement {
  const balances = element.all('Bal');
  const typed = (code: string) => balances.filter((balance) => balance.at('Tp/CdOrPrtry/Cd', 'Tp/Cd') === code);
  const opening = typed('OPBD')[0] ?? typed('PRCD')[0];
  const closing = typed('CLBD').at(-1);
  const ends = [opening, closing].filter((balance) => balance !== undefined);
  const named = [element.at('Acct/Ccy'), ...ends.map(currencyOf), ...read.currencies];
  const pages = [...element.all('StmtPgntn'), ...element.all('RptPgntn'), ...(header?.all('MsgPgntn') ?? [])];
  return {
    account: element.at('Acct/Id/IBAN', 'Acct/Id/Othr/Id', 'Acct/Id/BBAN'),
    currencies: new Set(named.filter((currency) => currency !== undefined)),
    entries: read.entries,
    opening: opening && amountOf(opening, context),
    closing: closing && amountOf(closing, context),
    from: element.at('FrToDt/FrDtTm')?.slice(0, 10),
    to: element.at('FrToDt/ToDtTm')?.slice(0, 10),
    isPage: pages.some((page) => Number(page.at('PgNb')) > 1 || /^(false|0)$/.test(page.at('LastPgInd') ?? '')),
    madeAt: (element.at('CreDtTm') ?? header?.at('CreDtTm'))?.slice(0, 19),
  };
}

/** A batch is one entry, as it is one movement on the account. */
function entryOf(entry: Element, context: Context): Entry | undefined {
  const status = entry.at('Sts/Cd', 'Sts/Prtry', 'Sts')?.toUpperCase() ?? 'BOOK';
  if (status === 'INFO') return undefined;
  if (!['BOOK', 'PDNG', 'FUTR'].includes(status))
    throw new UnreadableFile({ problem: `${quoted(status)} is not an entry's status.` });
  const amount = amountOf(entry, context);
  const [details, more] = entry.all('NtryDtls/TxDtls');
  const single = more ? undefined : details;
  const party = amount < 0 ? 'Cdtr' : 'Dbtr';
  const remittance =
    single
      ?.all('RmtInf/Ustrd')
      .map(({ text }) => text)
      .join(' ') || single?.at('RmtInf/Strd/CdtrRefInf/Ref', 'AddtlTxInf');
  return {
    amount,
    date: dateOf(entry.at('BookgDt/Dt', 'BookgDt/DtTm', 'ValDt/Dt', 'ValDt/DtTm')),
    description: describe(
      single?.at(`RltdPties/${party}/Nm`, `RltdPties/${party}/Pty/Nm`),
      remittance ?? entry.at('AddtlNtryInf'),
    ),
    pending: status !== 'BOOK',
    bankId: idOf(entry.at('AcctSvcrRef', 'NtryRef') ?? single?.at('Refs/AcctSvcrRef')),
    reference: more ? undefined : referenceIn(entry.everyText()),
  };
}

/** The indicator gives the sign of a reversal too. */
function amountOf(holder: Element, context: Context): number {
  const indicator = holder.at('CdtDbtInd')?.toUpperCase();
  if (indicator !== 'CRDT' && indicator !== 'DBIT')
    throw new UnreadableFile({ problem: `<${holder.name}> needs a CdtDbtInd of CRDT or DBIT.` });
  const amount = decimalAmount(holder.at('Amt') ?? '', currencyOf(holder), context);
  if (amount < 0 && indicator === 'CRDT')
    throw new UnreadableFile({ problem: `<${holder.name}> is a credit with a negative amount.` });
  return indicator === 'DBIT' ? negated(Math.abs(amount)) : amount;
}

function currencyOf(holder: Element): string | undefined {
  return holder.all('Amt')[0]?.attributes.Ccy?.toUpperCase();
}

/** The day as the bank wrote it, whatever the offset. */
function dateOf(text = ''): string {
  const [, year, month, day] = /^(\d{4})-(\d\d)-(\d\d)(?!\d)/.exec(text) ?? [];
  const date = calendarDate(Number(year), Number(month), Number(day));
  if (!date)
    throw new UnreadableFile({ problem: `the entry's booking date ${quoted(text)} is not of the form 2027-01-31.` });
  return date;
}
