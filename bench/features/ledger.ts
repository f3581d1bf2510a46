import { equal } from 'node:assert/strict';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { inParallel, type FeatureBench } from '../feature-bench';

const READS = 50;
const YEAR_MS = 365 * 86_400_000;

// Entries are never backdated, so a year of history can only be written as events. One in a thousand is a rare kind.
const HISTORY = `
  INSERT INTO events (time, version, schema_version, stream, aggregate, type, store_id, correlation_id, cause, traceparent, data)
  SELECT to_timestamp(($3 + round(n * $4::float8)) / 1000.0), 1, 1, 'pay_' || key || ':captured', 'entry', 'EntryPosted', $1,
    'chk_' || key, 'MoneyMoved', '00-' || key || '-0000000000000001-00',
    json_build_object('kind', 'card_captured', 'settlementReference', 'pay_' || key, 'currency', 'USD', 'postings', json_build_array(
      json_build_object('account', CASE WHEN n % 1000 = 0 THEN 'offline_losses' ELSE 'processor_receivable' END, 'amount', 1003),
      json_build_object('account', 'sales', 'amount', -1003)))
  FROM generate_series(1, $2) AS n, lpad(to_hex(n), 32, '0') AS key`;

/** The size is in entries, all in one store. */
export default {
  usualSize: 200_000,
  async run({ stack, size, time }) {
    const store = await stack.newStore();
    const [startMs, gapMs] = [Date.now() - YEAR_MS - 60_000, YEAR_MS / size];
    await stack.sql('reconcile', HISTORY, [store.id, size, startMs, gapMs]);
    await time('replay the entries', size, async () =>
      equal((await stack.cli(['replay', 'reconcile', '--data-dir', stack.dataDir])).status, 0),
    );
    await stack.sql('reconcile', 'ANALYZE');

    const reads = (step: string, read: (entry: number) => Promise<void>) =>
      time(`${step}, ${READS} in turn`, READS, () =>
        inParallel(READS, (index) => read(Math.ceil(((index + 1) * size) / READS)), 1),
      );
    const timeOf = (entry: number) => new Date(startMs + Math.round(entry * gapMs) + 1).toISOString();
    const sales = async (query: string): Promise<number> =>
      (await store.get(`/v1/ledger/balances${query}`)).body.data.find(
        ({ account }: { account: string }) => account === 'sales',
      ).balance;
    const listed = async (query: string) => (await store.get(`/v1/ledger/entries?${query}`)).body.data.length;

    await reads('balances now', async () => equal(await sales(''), -1003 * size));
    await reads('balances as of a time', async (entry) => equal(await sales(`?asOf=${timeOf(entry)}`), -1003 * entry));
    await reads('a page', async (entry) => equal(await listed(`limit=100&to=${timeOf(entry)}`), Math.min(entry, 100)));
    await reads('a page of a rare account', async () =>
      equal(await listed('limit=100&account=offline_losses'), Math.min(Math.floor(size / 1000), 100)),
    );
    await reads("a checkout's entries", async (entry) =>
      equal(await listed(`checkoutId=chk_${entry.toString(16).padStart(32, '0')}`), 1),
    );

    for (const format of ['csv', 'hledger']) {
      const file = join(stack.dataDir, `ledger.${format}`);
      await time(`export as ${format}`, size, async () => {
        const { status, stderr } = await stack.cli([
          'ledger',
          'export',
          '--store',
          store.id,
          '--format',
          format,
          '-o',
          file,
        ]);
        equal(status, 0, stderr);
      });
      equal(statSync(file).size > 100 * size, true);
    }
  },
} satisfies FeatureBench;
