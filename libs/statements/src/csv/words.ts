import { headingKey } from '@holdfast/spreadsheet';

const list = (text: string) => text.split(/,\s*/);

/** The headings that banks use, the most telling first. */
export const NAMES = {
  date: list(`booking date, book date, booked date, date booked, posting date, posted date, post date, date posted, date processed,
    processed date, completed date, date completed, clearing date, entry date, buchungstag, buchungsdatum, buchung, boekdatum,
    boekingsdatum, date de comptabilisation, date comptable, fecha contable, data contabile, bokföringsdag, bokföringsdatum,
    bokført, bogført, kirjauspäivä, data księgowania, datum zaúčtování, date, datum, fecha, data, dato, tarih, дата, 日付, 日期,
    transaction date, trans date, tran date, txn date, effective date, date opération, date d'opération, date de l'opération,
    fecha operación, fecha de operación, data operazione, data operacji, data movimento, transactiedatum, transaktionsdatum,
    datum provedení, 取引日, 交易日期, date and time, date time, timestamp, created, posted, booked, settlement date, value date,
    valutadatum, wertstellung`),
  startDate: list(
    'transaction date, trans date, started date, date started, date, value date, valutadatum, wertstellung',
  ),
  amount:
    list(`amount, transaction amount, billing amount, betrag, umsatz, bedrag, transactiebedrag, montant, importe, importo, valor,
    montante, belopp, beløp, beløb, määrä, summa, kwota, částka, összeg, tutar, сумма, 金額, 金额, net, net amount, netto, value, sum`),
  debit:
    list(`debit, debits, debit amount, amount debit, debit amt, withdrawal, withdrawals, withdrawal amount, withdrawal amt, money out,
    paid out, outflow, out, spent, soll, belastung, ausgang, af, debet, débit euros, cargo, cargos, débito, uscite, addebiti, uttag, ut,
    出金, 出金額, 支出`),
  credit:
    list(`credit, credits, credit amount, amount credit, credit amt, deposit, deposits, deposit amount, deposit amt, money in, paid in,
    inflow, in, received, haben, gutschrift, eingang, bij, kredit, crédit euros, abono, abonos, crédito, entrate, accrediti,
    insättning, inn, 入金, 入金額, 收入`),
  direction:
    list(`debit/credit, credit/debit, dr/cr, cr/dr, d/c, c/d, d/k, credit debit indicator, debit credit indicator, direction,
    soll/haben, s/h, af bij, bij af, sens, transaction type, type`),
  balance:
    list(`balance, running balance, running bal, closing balance, account balance, ledger balance, balance after, saldo, kontostand,
    saldo nach buchung, saldo na mutatie, saldo na trn, solde, 残高, 余额`),
  fee: list('fee, fees'),
  currency: list('currency, ccy, currency code, währung, waehrung, munt, devise, moneda, divisa, moeda, waluta, měna'),
  description:
    list(`description, transaction description, narrative, narration, transaction details, details, particulars,
    verwendungszweck, buchungstext, beschreibung, naam / omschrijving, omschrijving, omschrijving-1, libellé, libellé opération, concepto,
    descripción, descrizione, causale, descrição, histórico, beskrivning, beskrivelse, tekst, text, opis, tytuł, popis, 摘要`),
  payee:
    list(`payee, counterparty, counterparty name, beneficiary, merchant, merchant name, partner name, name, auftraggeber/empfänger,
    beguenstigter/zahlungspflichtiger, auftraggeber / begünstigter, name zahlungsbeteiligter, zahlungsempfänger, empfänger,
    naam tegenpartij, bénéficiaire`),
  memo: list('memo, payment reference, reference, notes, note, remarks, transaction remarks, message, mededelingen'),
  id: list(
    'transaction id, id, fitid, bank id, bank reference, record id, transaction reference, reference number, transaction number',
  ),
  status: list('status, state, transaction status, pending, info'),
};
export type Column = keyof typeof NAMES;

function words(text: string): (cell: string) => boolean {
  const keys = new Set(list(text).map(headingKey));
  return (cell) => cell !== '' && cell.length < 40 && keys.has(headingKey(cell));
}

const isDebit = words('d, dr, db, dbit, debit, debet, débito, s, soll, af, out, withdrawal, belastung');
const isCredit = words('c, cr, k, crdt, credit, kredit, crédito, h, haben, bij, in, deposit, gutschrift');

export function directionOf(cell: string): 1 | -1 | undefined {
  if (cell === '-' || isDebit(cell)) return -1;
  return cell === '+' || isCredit(cell) ? 1 : undefined;
}

export const isPending =
  words(`pending, pdng, authorised, authorized, processing, uncleared, on hold, vorgemerkt, umsatz vorgemerkt, offen,
  ausstehend, reserverat, reservert, en attente, pendiente`);

/** The row moved no money. */
export const isVoid = words(
  'declined, denied, failed, reverted, rejected, cancelled, canceled, void, voided, abgelehnt',
);

const SUMMARIES = [
  [
    'opening',
    /^((opening|beginning|starting|previous) balance|balance (brought forward|b\/f)|anfangssaldo|alter kontostand|beginsaldo|solde (initial|précédent)|saldo (anterior|inicial|iniziale))( as (of|at) .*| [\d./-]+)?:?$/i,
  ],
  [
    'closing',
    /^((closing|ending|final|ledger) balance|balance (carried forward|c\/f)|endsaldo|schlusssaldo|neuer kontostand|eindsaldo|solde final|saldo finale?)( as (of|at) .*| [\d./-]+)?:?$/i,
  ],
  ['total', /^(turnover|(sub|grand )total|total (debits|credits))s?:?$/i],
] as const;

/** What a row that is no entry stands for. "Total" is also a merchant, so that counts only in a row without a date. */
export function summaryOf(cells: readonly string[], hasDate: boolean): 'opening' | 'closing' | 'total' | undefined {
  for (const cell of cells) {
    if (!/^\p{L}/u.test(cell)) continue;
    const found = SUMMARIES.find(([, pattern]) => pattern.test(cell));
    if (found) return found[0];
    if (!hasDate && /^(totals?|totaal|totale|summe|gesamt|sum|kontostand|saldo|balance)\b/i.test(cell)) return 'total';
  }
  return undefined;
}
