import { AUDIT_CHECKS, SERVICES, type ServiceName } from '@holdfast/contracts';
import { MAX_AMOUNT } from '@holdfast/money';
import { eventually, useStack, type Json } from '@holdfast/testing';
import { MixedTrade } from './mixed-trade';

// Its own system, because it tampers with rows that every audit would see.
const stack = useStack({ own: true });
let trade: MixedTrade;

async function audit(): Promise<Json> {
  const { status, body } = await stack.admin.get('/v1/audit');
  expect(status).toBe(200);
  return body;
}
const failures = (report: Json) => report.checks.filter(({ ok }) => !ok);
const settle = () => eventually(async () => expect(await audit()).toMatchObject({ settled: true, inFlight: [] }));
const payment = (id: string) => `pay${id.slice(id.indexOf('_'))}`;

/** Runs `change` on one row, which is put back afterwards even if it was deleted. */
async function tampered(service: ServiceName, table: string, id: string, change: string, look: () => Promise<void>) {
  const where = `WHERE ${table.endsWith('_totals') ? 'store_id' : 'id'} = $1`;
  const [{ rows }] = await stack.sql(service, `SELECT json_agg(t)::text AS rows FROM ${table} t ${where}`, [id]);
  const statement = change === 'DELETE' ? `DELETE FROM ${table}` : `UPDATE ${table} SET ${change}`;
  expect(await stack.sql(service, `${statement} ${where} RETURNING 1`, [id])).not.toHaveLength(0);
  try {
    await look();
  } finally {
    await stack.sql(service, `DELETE FROM ${table} ${where}`, [id]);
    await stack.sql(service, `INSERT INTO ${table} SELECT * FROM json_populate_recordset(NULL::${table}, $1)`, [rows]);
  }
}

const replaced = (from: string, to: string) => `state = replace(state::text, '${from}', '${to}')::json`;

beforeAll(async () => {
  trade = await MixedTrade.open(stack);
});

describe('the audit, while the system is busy', () => {
  let sale: Json;
  let authorized: Json;
  let quietStoreId: string;
  let stopTrade: () => Promise<number>;

  beforeAll(async () => {
    const quiet = await MixedTrade.open(stack);
    quietStoreId = quiet.store.id;
    [sale, authorized] = await Promise.all([quiet.splitSale(), quiet.splitSale({ capture: 'manual' })]);
    await trade.eachOnce();
    await settle();
    await stack.sql('reconcile', 'ALTER TABLE ledger_entries DROP CONSTRAINT balanced');
    stopTrade = trade.keepBusy();
  });
  afterAll(async () => expect(await stopTrade()).toBeGreaterThan(trade.operations.length));

  it('passes, and says that work is in flight', async () => {
    const reports = [];
    for (let round = 0; round < 3; round++) reports.push(await audit());
    expect(reports.flatMap(failures)).toEqual([]);
    expect(reports.some(({ settled }) => !settled)).toBe(true);
    expect(reports[0].checks.map(({ name }) => name)).toEqual(Object.keys(AUDIT_CHECKS));
  });

  type Tampering = [check: string, what: string, ServiceName, table: string, id: () => string, change: string];
  const tamperings: Tampering[] = [
    ['entries_sum_to_zero', 'a posting', 'reconcile', 'ledger_entries', () => `${sale.id}:gifts`, 'amounts[2] = 1'],
    ['balances_match_entries', 'a total', 'reconcile', 'ledger_totals', () => quietStoreId, 'amount = amount + 1'],
    [
      'gift_counters_match_events',
      'a counter',
      'gift-card',
      'gift_cards',
      () => sale.tenders[0].giftCardId,
      'available = 1',
    ],
    ['gift_liability_matches_ledger', 'an entry', 'reconcile', 'ledger_entries', () => `${sale.id}:gifts`, 'DELETE'],
    ['gift_liability_matches_ledger', 'a total', 'gift-card', 'gift_totals', () => quietStoreId, 'amount = amount + 1'],
    [
      'payments_match_ledger',
      'an entry',
      'reconcile',
      'ledger_entries',
      () => `${payment(sale.id)}:captured`,
      'DELETE',
    ],
    ['bank_matches_gateway', 'a charge', 'bank', 'charges', () => payment(sale.id), 'captured = captured * 2'],
    ['tenders_sum_to_totals', 'a tender', 'checkout', 'checkouts', () => sale.id, replaced(':3026', ':3025')],
    ['tenders_match_services', 'a payment', 'gateway', 'payments', () => payment(sale.id), `status = 'voided'`],
    ['no_orphaned_holds', 'a checkout', 'checkout', 'checkouts', () => authorized.id, `status = 'failed'`],
    [
      'no_overdue_work',
      'a checkout',
      'checkout',
      'checkouts',
      () => sale.id,
      `in_flight = true, updated_at = now() - interval '1 hour'`,
    ],
  ];

  it.each(tamperings)('fails %s when %s is tampered with', (check, _what, service, table, id, change) =>
    tampered(service, table, id(), change, async () => {
      const report = await audit();
      const key = /[0-9a-f]{32}/.exec(id())![0];
      expect(report.ok).toBe(false);
      expect(failures(report)).toContainEqual({ name: check, ok: false, detail: expect.stringContaining(key) });
    }),
  );

  it('fails no_dead_letters for a parked entry, which the command line lists and retries', async () => {
    await stack.sql('reconcile', 'ALTER TABLE ledger_entries ADD CONSTRAINT refusing CHECK (amounts[1] <> 4242)');
    const card = await trade.store.giftCard(4242);
    await eventually(async () => expect((await stack.admin.get('/v1/dead-letters')).body.data).toHaveLength(1));
    const failed = await stack.cli(['audit']);
    expect(failed).toMatchObject({ status: 1, stdout: expect.stringMatching(/FAILED +no_dead_letters .*MoneyMoved/) });
    expect((await stack.cli(['dead-letters'])).stdout).toMatch(new RegExp(`MoneyMoved +${card.id}\n.*refusing`));
    expect(await stack.metrics('reconcile')).toMatch(/^holdfast_dead_letters\{.*\} 1$/m);

    await stack.sql('reconcile', 'ALTER TABLE ledger_entries DROP CONSTRAINT refusing');
    expect((await stack.cli(['dead-letters', 'retry', '--all'])).status).toBe(0);
    await eventually(async () => expect(failures(await audit())).toEqual([]));
    expect((await trade.store.get(`/v1/ledger/entries?correlationId=${card.id}`)).body.data).toHaveLength(1);
  });
});

describe('the audit', () => {
  it('is for the admin alone', async () => {
    expect((await trade.store.get('/v1/audit')).status).toBe(403);
  });

  it('lets callers who poll share a report', async () => {
    const { finishedAt } = await audit();
    expect((await stack.admin.get('/v1/audit?maxAgeSeconds=600')).body.finishedAt).toBe(finishedAt);
  });

  it('gives no verdict while a service is away', async () => {
    await stack.kill('bank');
    expect(await stack.admin.get('/v1/audit')).toMatchObject({ status: 503, body: { code: 'unavailable' } });
    await stack.ready();
    await eventually(audit);
  });

  it('passes while the bank has charged and its answer is lost', async () => {
    const bank = await stack.admin.create('/v1/bank/banks', { name: 'Silent' });
    const store = await stack.newStore({ bankId: bank.id });
    const card = await store.bankCard(5003);
    await stack.admin.put('/v1/sandbox/bank', { bankId: bank.id, mode: 'drop_replies' });
    const order = { amount: 1003, currency: 'USD', tenders: [{ type: 'card', token: card.token }] };
    expect((await store.post('/v1/checkouts', order, { headers: { prefer: 'wait=0' } })).status).toBe(202);
    await eventually(async () => expect((await stack.admin.get(`/v1/bank/cards/${card.id}`)).body.balance).toBe(4000));
    expect(await audit()).toMatchObject({ ok: true, settled: false });
    await stack.admin.put('/v1/sandbox/bank', { bankId: bank.id, mode: 'normal' });
  });
});

describe('holdfast replay', () => {
  const NOT_DERIVED = ['events', 'migrations', 'idempotency', 'inbox', 'outbox', 'jobs', 'dead_letters'];

  async function contents(): Promise<Record<string, unknown>> {
    const ofService = async (service: ServiceName) => {
      const tables = await stack.sql(
        service,
        `SELECT tablename AS name FROM pg_tables WHERE schemaname = 'public' AND tablename <> ALL($1)`,
        [NOT_DERIVED],
      );
      const columns = tables.map(
        ({ name }) => `(SELECT jsonb_agg(to_jsonb(t) ORDER BY to_jsonb(t)::text) FROM ${name} t) AS ${name}`,
      );
      return [service, (await stack.sql(service, `SELECT ${columns.join()}`))[0]];
    };
    return Object.fromEntries(await Promise.all(SERVICES.map(ofService)));
  }

  it('rebuilds every table of every service to the same contents, and so repairs what was damaged', async () => {
    const replay = (...args: string[]) => stack.cli(['replay', '--data-dir', stack.dataDir, ...args]);
    await eventually(async () =>
      expect(await stack.sql('gift-card', 'SELECT id FROM gift_cards WHERE expires_at IS NOT NULL')).toEqual([]),
    );
    await settle();
    // It would go on polling its feeds, and so add events between the two readings.
    await stack.kill('reconcile', 'SIGSTOP');
    await stack.sql(
      'reconcile',
      'SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()',
    );
    const before = await contents();
    await stack.sql('gift-card', 'UPDATE gift_cards SET available = available + 1');
    await stack.sql('reconcile', 'DELETE FROM ledger_totals');
    await stack.sql('checkout', 'DELETE FROM refunds');

    const check = await replay('--check');
    expect(check.status).toBe(1);
    expect(check.stdout.match(/^\S+ \S+ differs/gm)).toEqual([
      'checkout: refunds differs',
      'gift-card: gift_cards differs',
      'reconcile: ledger_totals differs',
    ]);
    expect(await replay()).toMatchObject({ status: 0, stderr: '' });
    expect(await contents()).toEqual(before);
    await stack.kill('reconcile', 'SIGCONT');
    await eventually(audit);
    await trade.splitSale();
    expect(await stack.cli(['audit'])).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('All checks passed'),
    });
  }, 240_000);

  // Last, because no other service knows of these entries.
  it('builds a ledger whose balance past 2^53 is exact, and whose export misses nothing between pages', async () => {
    const store = await stack.newStore();
    const postings = [
      { account: 'bank', amount: MAX_AMOUNT },
      { account: 'sales', amount: -MAX_AMOUNT },
    ];
    await stack.sql(
      'reconcile',
      `INSERT INTO events (time, version, schema_version, stream, aggregate, type, store_id, correlation_id, cause, traceparent, data)
       SELECT date_trunc('second', now()) - n / 700 * interval '1 hour', 1, 1, 'old_' || n, 'entry', 'EntryPosted', $1, 'old', '', '', $2
       FROM generate_series(1, 9011) AS n`,
      [store.id, { kind: 'correction', currency: 'USD', postings }],
    );
    expect((await stack.cli(['replay', 'reconcile', '--data-dir', stack.dataDir])).status).toBe(0);
    expect((await store.get('/v1/ledger/balances')).text).toContain('"balance":-9010999999990989}');
    const exported = (await store.get('/v1/ledger/export?format=hledger')).text.match(/old_\d+/g)!;
    expect([exported.length, new Set(exported).size]).toEqual([9011, 9011]);
  });
});
