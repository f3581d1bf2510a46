import { entryOf } from '@holdfast/ledger';
import { parse } from 'papaparse';
import { EXPORT_FORMATS, exportText } from './export-formats';

const entry = (time: string, note?: string) => ({
  id: 'brk_1:correction',
  createdAt: new Date(time),
  state: {
    ...entryOf('USD', { debit: 'processor_fees', credit: 'processor_receivable', amount: 1999 }),
    kind: 'correction',
    correlationId: 'brk_1',
    note,
  },
});

async function exported(format: 'csv' | 'hledger', ...entries): Promise<string> {
  const store = { id: 'sto_1', currency: 'USD', timeZone: 'Europe/Berlin' } as never;
  const pages = (async function* () {
    yield entries;
  })();
  let text = '';
  for await (const part of exportText(EXPORT_FORMATS[format], store, pages)) text += part;
  return text;
}

const rowsOf = (csv: string) => parse<Record<string, string>>(csv.trim(), { header: true }).data;

describe('exports', () => {
  it.each(['=1+1', '+1', '-1', '@SUM(A1)', '\t=1', ' =1', '=1\n+2'])(
    'keep %j as text in a spreadsheet',
    async (note) => {
      const [debit, credit] = rowsOf(await exported('csv', entry('2027-01-01T12:00Z', note)));
      expect(debit).toMatchObject({ note: `'${note}`, debit: '19.99', credit: '' });
      expect(credit).toMatchObject({ debit: '', credit: '19.99' });
    },
  );

  it('keep a note on its own line of a journal', async () => {
    const journal = await exported('hledger', entry('2027-01-01T12:00Z', 'a; b\r\n    sales  5 USD\ninclude x'));
    expect(journal.split('\n\n')[1]!.trim().split('\n')).toHaveLength(3);
  });

  it("date entries in the store's time zone, across a change of clocks", async () => {
    const times = ['2027-03-27T22:59:59.999Z', '2027-03-27T23:00Z', '2027-03-28T21:59:59.999Z', '2027-03-28T22:00Z'];
    const rows = rowsOf(await exported('csv', ...times.map((time) => entry(time))));
    expect(rows.filter(({ debit }) => debit).map(({ date }) => date)).toEqual([
      '2027-03-27',
      '2027-03-28',
      '2027-03-28',
      '2027-03-29',
    ]);
  });
});
