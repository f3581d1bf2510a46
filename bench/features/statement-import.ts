import { createClient } from '@holdfast/client';
import { toMajorUnits } from '@holdfast/money';
import { equal } from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import type { FeatureBench } from '../feature-bench';

interface Line {
  readonly id: string;
  readonly date: string;
  readonly amount: number;
  readonly text: string;
}

const signed = (amount: number) => toMajorUnits(amount, 'EUR');
const unsigned = (amount: number) => signed(Math.abs(amount));
const digits = (date: string) => date.replaceAll('-', '');
const totalOf = (lines: Line[]) => lines.reduce((sum, { amount }) => sum + amount, 0);

const WRITERS: Record<string, (lines: Line[]) => string> = {
  CSV: (lines) =>
    `Date,Description,Amount,Transaction ID\n${lines.map(({ id, date, amount, text }) => `${date},"${text}",${signed(amount)},${id}\n`).join('')}`,
  MT940(lines) {
    const money = (amount: number, between = '') =>
      `${amount < 0 ? 'D' : 'C'}${between}${unsigned(amount).replace('.', ',')}`;
    const entries = lines.map(
      ({ id, date, amount, text }) => `:61:${digits(date).slice(2)}${money(amount)}NTRFNONREF//${id}\n:86:${text}\n`,
    );
    return `:20:1\n:25:DE01\n:60F:${money(0, '260101EUR')}\n${entries.join('')}:62F:${money(totalOf(lines), '261231EUR')}\n-\n`;
  },
  OFX(lines) {
    const entries = lines.map(
      ({ id, date, amount, text }) =>
        `<STMTTRN><TRNTYPE>OTHER<DTPOSTED>${digits(date)}<TRNAMT>${signed(amount)}<FITID>${id}<MEMO>${text}</STMTTRN>\n`,
    );
    return `OFXHEADER:100\n\n<OFX><STMTRS><CURDEF>EUR<BANKTRANLIST>${entries.join('')}</BANKTRANLIST></STMTRS></OFX>`;
  },
  'camt.053'(lines) {
    const entries = lines.map(
      ({ id, date, amount, text }) =>
        `<Ntry><Amt Ccy="EUR">${unsigned(amount)}</Amt><CdtDbtInd>${amount < 0 ? 'DBIT' : 'CRDT'}</CdtDbtInd><Sts>BOOK</Sts>` +
        `<BookgDt><Dt>${date}</Dt></BookgDt><ValDt><Dt>${date}</Dt></ValDt><AcctSvcrRef>${id}</AcctSvcrRef>` +
        `<NtryDtls><TxDtls><RmtInf><Ustrd>${text}</Ustrd></RmtInf></TxDtls></NtryDtls></Ntry>\n`,
    );
    return `<Document><BkToCstmrStmt><Stmt>${entries.join('')}</Stmt></BkToCstmrStmt></Document>`;
  },
};

export default {
  usualSize: 10_000,
  async run({ stack, size, time, note }) {
    const holdfast = createClient({ url: stack.url, key: (await stack.newStore()).apiKey });
    const lines = Array.from({ length: size }, (_, index) => ({
      id: `B${1_000_000 + index}`,
      date: new Date(Date.UTC(2026, 0, 1 + Math.floor((364 * index) / size))).toISOString().slice(0, 10),
      amount: ((index * 7919) % 90_001) - 40_000,
      text: `Invoice ${index}, Müller Handel ${index % 311}`,
    }));

    for (const [format, write] of Object.entries(WRITERS)) {
      const account = await holdfast.post('/v1/accounts', {
        body: { name: format, currency: 'EUR', source: { type: 'statements' } },
      });
      const request = { path: { id: account.id }, body: write(lines), headers: { prefer: 'wait=60' } };
      const upload = () => holdfast.post('/v1/accounts/{id}/statements', request);
      equal((await time(`import ${format}, by SDK`, size, upload)).added, size);
      if (format !== 'CSV') continue;

      equal((await time('import it again', size, upload)).unchanged, size);
      await time('read it all through sync', size, async () => {
        let [count, cursor, hasMore] = [0, '', true];
        while (hasMore) {
          const page = await holdfast.get('/v1/accounts/{id}/transactions/sync', {
            path: request.path,
            query: { cursor },
          });
          [count, cursor, hasMore] = [count + page.added.length, page.nextCursor, page.hasMore];
        }
        equal(count, size);
      });
      await time('list one page', 1, () => holdfast.get('/v1/accounts/{id}/transactions', { path: request.path }));
    }
    const pid = stack.info().processes.find(({ name }) => name === 'reconcile')?.pid;
    const peak = /VmHWM:\s*(\d+)/.exec(await readFile(`/proc/${pid}/status`, 'utf8').catch(() => ''))?.[1];
    if (peak) note(`reconcile's peak memory: ${Math.round(Number(peak) / 1024)} MB`);
  },
} satisfies FeatureBench;
