import type { StoreProfile } from '@holdfast/contracts';
import { exponentOf, toMajorUnits } from '@holdfast/money';
import { DateTime } from 'luxon';
import { unparse } from 'papaparse';
import { CHART, LEDGER_ACCOUNTS } from './chart.rules';
import type { PostedEntry } from './ledger-reader';

export interface ExportFormat {
  readonly mediaType: string;
  readonly extension: string;
  head(store: StoreProfile): string;
  body(entries: readonly PostedEntry[], dateOf: (time: Date) => string): string;
}

const CSV_COLUMNS = 'date time entry kind account debit credit currency correlation_id settlement_reference note';
/** A spreadsheet would run such a cell as a formula. Papa Parse's own pattern misses one with a line break in it. */
const FORMULA = /^(?:\s*[=+\-@]|[\t\r])/;

const csv: ExportFormat = {
  mediaType: 'text/csv',
  extension: 'csv',
  head: () => `${CSV_COLUMNS.replaceAll(' ', ',')}\r\n`,
  body(entries, dateOf) {
    const rows = entries.flatMap(({ id, createdAt, state }) => {
      const { kind, currency, postings, correlationId, settlementReference, note } = state;
      const opening = [dateOf(createdAt), createdAt.toISOString(), id, kind];
      return postings.map(({ account, amount }) => {
        const size = toMajorUnits(Math.abs(amount), currency);
        const sides = amount > 0 ? [size, ''] : ['', size];
        return [...opening, account, ...sides, currency, correlationId, settlementReference, note];
      });
    });
    return `${unparse(rows, { escapeFormulae: FORMULA })}\r\n`;
  },
};

/** A journal has no escapes: a line break would start a posting or a directive, and a semicolon a comment. */
function oneLine(text: string): string {
  return text.replace(/[\p{Cc}\p{Zl}\p{Zp};]+/gu, ' ');
}

const hledger: ExportFormat = {
  mediaType: 'text/plain',
  extension: 'journal',
  head: ({ id, currency }) =>
    [
      `; Holdfast ledger of ${id}`,
      // Says that the point in 1.234 KWD is a decimal mark.
      `commodity 1000.${'0'.repeat(exponentOf(currency))} ${currency}`,
      ...LEDGER_ACCOUNTS.map((account) => `account ${account}  ; type:${CHART[account]}`),
      '',
    ].join('\n'),
  body(entries, dateOf) {
    let text = '';
    for (const { id, createdAt, state } of entries) {
      const description = state.note ? `${state.kind} | ${oneLine(state.note)}` : state.kind;
      text += `\n${dateOf(createdAt)} ${description}  ; entry:${oneLine(id)}, correlation:${state.correlationId}\n`;
      for (const { account, amount } of state.postings)
        text += `    ${account}  ${toMajorUnits(amount, state.currency)} ${state.currency}\n`;
    }
    return text;
  },
};

export const EXPORT_FORMATS = { csv, hledger };

/** For times in rising order. Working out a zone's offset is slow, so it is done once for each day. */
function calendarOf(timeZone: string): (time: Date) => string {
  let date = '';
  let dayEndMs = -Infinity;
  return (time) => {
    if (+time > dayEndMs) {
      const local = DateTime.fromJSDate(time, { zone: timeZone });
      [date, dayEndMs] = [local.toISODate()!, +local.endOf('day')];
    }
    return date;
  };
}

export async function* exportText(
  format: ExportFormat,
  store: StoreProfile,
  pages: AsyncIterable<readonly PostedEntry[]>,
): AsyncGenerator<string> {
  const dateOf = calendarOf(store.timeZone);
  yield format.head(store);
  for await (const entries of pages) yield format.body(entries, dateOf);
}
