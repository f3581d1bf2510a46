import { Notify } from '@holdfast/contracts';
import { RuleBench, type Command } from '@holdfast/rules';
import fc from 'fast-check';
import { Accounts, type AccountEvent, type AccountTerms, type Result } from '../account/account.rules';
import { receiveStatement, Statements } from '../statement/statement.rules';
import { compare, type Claims } from '../transaction/compare.rules';
import {
  netChanges,
  type BankRow,
  type StoredTransaction,
  type Transaction,
  type TransactionChange,
} from '../transaction/transaction.rules';
import { considerPoll, pauseMs, requestRefresh } from './poll.rules';
import { applyStep, failPoll, receiveResult, type Step } from './result.rules';

const ID = 'acc_1';
const MARCH = [{ from: '2027-03-01', to: '2027-03-31' }];
const row = (day: number, amount: number, extra: Partial<BankRow> = {}): BankRow => ({
  date: `2027-03-${String(day).padStart(2, '0')}`,
  amount,
  description: 'Cafe',
  pending: false,
  ...extra,
});

/** The three stages over memory, with the tables that the events would fill. */
class Pipeline {
  readonly bench = new RuleBench();
  readonly log: TransactionChange[] = [];
  readonly webhooks: string[] = [];
  readonly events = [];
  private readonly stored = new Map<number, StoredTransaction>();
  private readonly staged = new Map<string, readonly BankRow[]>();

  constructor(terms: Partial<AccountTerms> = {}) {
    const source = { type: 'bank', cardId: 'card_1' } as const;
    this.bench.given(Accounts.append(ID, { type: 'AccountLinked', name: 'Card', currency: 'USD', source, ...terms }));
  }

  get account() {
    return this.bench.streams.get(Accounts, ID)!;
  }

  get rows() {
    return [...this.stored.values()].filter(({ isRemoved }) => !isRemoved);
  }

  run(command: Command) {
    const verdict = this.bench.when(command);
    this.events.push(...verdict.events);
    for (const event of verdict.events as AccountEvent[]) {
      for (const change of event.type === 'TransactionsChanged' ? event.changes : []) {
        this.log.push(change);
        this.stored.set(change.row.number, { ...change.row, isRemoved: change.change === 'removed' });
      }
    }
    this.webhooks.push(...verdict.sent(Notify).map(({ key }) => key));
    return verdict;
  }

  startPoll(): number {
    this.run(requestRefresh(ID));
    this.run(considerPoll(ID, { jitter: 0 }));
    return this.account.poll!.number;
  }

  resultOf(number: number, rows: readonly BankRow[], claims: Partial<Claims> = {}): Result {
    const id = `res_${this.staged.size}`;
    this.staged.set(id, rows);
    return { id, number, rowCount: rows.length, covers: MARCH, ...claims };
  }

  /** What a worker would commit now, in steps of this many changes. */
  steps(size = 1000): Step[] {
    const {
      results: [result],
      sequence,
    } = this.account;
    if (!result) return [];
    const { changes, withheld } = compare([...this.stored.values()], this.staged.get(result.id)!, result, sequence);
    const count = Math.max(1, Math.ceil(changes.length / size));
    return Array.from({ length: count }, (_, at) => ({
      resultNumber: result.number,
      sequence: sequence + at * size,
      changes: changes.slice(at * size, (at + 1) * size),
      end: at === count - 1 ? { withheld, jitter: 0 } : undefined,
    }));
  }

  finish() {
    for (const step of this.steps()) this.run(applyStep(ID, step));
  }

  poll(rows: readonly BankRow[], claims?: Partial<Claims>) {
    this.run(receiveResult(ID, this.resultOf(this.startPoll(), rows, claims)));
    this.finish();
  }

  statement(rows: readonly BankRow[], claims: Partial<Claims> = {}) {
    const dates = rows.map(({ date }) => date).sort();
    const covers = [{ from: dates[0]!, to: dates.at(-1)! }];
    const result = this.resultOf(0, rows, { covers, hasOpenEnds: true, format: 'csv', asOf: dates.at(-1), ...claims });
    this.run(receiveStatement({ accountId: ID, format: 'csv', count: rows.length }, result, { isChosen: false }));
    this.finish();
    const { added, modified, removed, unchanged } = this.bench.streams.get(Statements, result.id)!.outcome!;
    return [added, modified, removed, unchanged];
  }
}

describe('the fence', () => {
  test('lets one of two workers apply a result: one row, one webhook', () => {
    const pipeline = new Pipeline();
    pipeline.run(receiveResult(ID, pipeline.resultOf(pipeline.startPoll(), [row(1, -101), row(2, -202)])));
    const [first, second] = [pipeline.steps(1), pipeline.steps(1)];
    for (const step of [first[0], second[0], first[1], second[1]]) pipeline.run(applyStep(ID, step!));
    expect(pipeline.log).toHaveLength(2);
    expect(pipeline.webhooks).toHaveLength(1);
  });

  test('ignores an older result that arrives after a newer one', () => {
    const pipeline = new Pipeline();
    const older = pipeline.resultOf(pipeline.startPoll(), [row(1, -101, { bankId: 'a', pending: true })]);
    pipeline.run(failPoll(ID, older.number, 'timed out', 0));
    pipeline.poll([row(1, -121, { bankId: 'a' })]);
    pipeline.startPoll();
    expect(pipeline.run(receiveResult(ID, older)).effects).toEqual([]);
  });

  test('starts no poll while one is in flight', () => {
    const pipeline = new Pipeline();
    expect(pipeline.startPoll()).toBe(pipeline.startPoll());
  });
});

test('a client that follows the cursor ends with exactly the rows of the bank', async () => {
  const small = fc.nat(3);
  const action = fc.oneof(
    fc.record({ act: fc.constant('book'), day: small, amount: small, pending: fc.boolean(), hasId: fc.boolean() }),
    fc.record({ act: fc.constantFrom('post', 'post anew', 'vanish'), pick: fc.nat(), amount: small }),
    fc.record({
      act: fc.constantFrom('fetch', 'fetch half', 'fail', 'deliver', 'deliver', 'compare', 'commit', 'commit', 'sync'),
      pick: fc.nat(),
    }),
  );
  const sorted = (rows: Iterable<BankRow>) =>
    [...rows].map((r) => `${r.bankId} ${r.date} ${r.amount} ${r.pending}`).sort();

  await fc.assert(
    fc.property(fc.array(action, { maxLength: 120, size: 'max' }), (actions) => {
      const pipeline = new Pipeline();
      const bank: BankRow[] = [];
      const results: Result[] = [];
      const workers: Step[][] = [];
      const client = new Map<number, Transaction>();
      let [ids, cursor] = [0, 0];
      const sync = (limit: number) => {
        const end = Math.min(cursor + limit, pipeline.account.published);
        const { added, modified, removed } = netChanges(pipeline.log.slice(cursor, end));
        expect(added.filter(({ number }) => client.has(number))).toEqual([]);
        expect([...modified, ...removed].filter(({ number }) => !client.has(number))).toEqual([]);
        for (const { number } of removed) client.delete(number);
        for (const changed of [...added, ...modified]) client.set(changed.number, changed);
        cursor = end;
      };

      for (const { act, pick, day, amount, pending, hasId } of actions) {
        const at = pick % bank.length;
        const old = bank[at];
        if (act === 'book')
          bank.push(row(day + 1, -101 - amount, { pending, bankId: hasId ? `t${ids++}` : undefined }));
        else if (act === 'vanish' && old) bank.splice(at, 1);
        else if (act.startsWith('post') && old)
          bank[at] = {
            ...old,
            pending: false,
            amount: old.amount - amount,
            bankId: act === 'post' ? old.bankId : `t${ids++}`,
          };
        else if (act === 'fetch') results.push(pipeline.resultOf(pipeline.startPoll(), [...bank]));
        else if (act === 'fetch half')
          results.push(pipeline.resultOf(pipeline.startPoll(), bank.slice(bank.length >> 1), { covers: [] }));
        else if (act === 'fail') pipeline.run(failPoll(ID, pipeline.startPoll(), 'no answer', 0));
        else if (act === 'deliver' && results.length > 0)
          pipeline.run(receiveResult(ID, results.at(-1 - (pick % Math.min(4, results.length)))!));
        else if (act === 'compare') workers.push(pipeline.steps(1 + (pick % 3)));
        else if (act === 'commit') {
          const steps = workers.at(-1 - (pick % 3)) ?? [];
          const step = steps.shift();
          // As the worker does, it gives up at the first step that is turned away.
          if (step && pipeline.run(applyStep(ID, step)).events.length === 0) steps.length = 0;
        } else if (act === 'sync') sync(1 + (pick % 4));
      }
      pipeline.finish();
      pipeline.poll([...bank], { mayRemoveMany: true });
      for (const result of results) pipeline.run(receiveResult(ID, result));
      pipeline.finish();
      sync(Infinity);

      expect(sorted(client.values())).toEqual(sorted(bank));
      expect(new Set(pipeline.webhooks).size).toBe(pipeline.webhooks.length);
    }),
    { seed: 5, numRuns: 300 },
  );
});

describe('a poll', () => {
  test('removes nothing outside its dates, nor from a result that is not complete', () => {
    const pipeline = new Pipeline();
    const rows = [row(1, -1, { date: '2027-02-27' }), row(2, -2), row(3, -3)];
    pipeline.poll(rows);
    pipeline.poll(rows.slice(1));
    pipeline.poll(rows.slice(2), { covers: [] });
    expect(pipeline.rows).toHaveLength(3);
    pipeline.poll(rows.slice(2));
    expect(pipeline.rows.map(({ amount }) => amount)).toEqual([-1, -3]);
  });

  test('withholds a mass removal, however often it is repeated', () => {
    const pipeline = new Pipeline();
    pipeline.poll([row(1, -1), row(2, -2), row(3, -3)]);
    pipeline.poll([]);
    pipeline.poll([]);
    expect([pipeline.rows.length, pipeline.account.withheld]).toEqual([3, 3]);
  });

  test('backs off as failures mount', () => {
    const pipeline = new Pipeline();
    const pauses = Array.from({ length: 12 }, () => {
      pipeline.run(failPoll(ID, pipeline.startPoll(), 'no answer', 0));
      return pauseMs(pipeline.account) / 1000;
    });
    expect([...pauses.slice(0, 3), pauses.at(-1)]).toEqual([5, 10, 20, 1800]);
    expect(pipeline.run(considerPoll(ID, { jitter: 0 })).events).toEqual([]);
  });

  test('of a settlement account asks only for what is new, and goes on where a long result stopped', () => {
    const pipeline = new Pipeline({ source: { type: 'processor', processor: { type: 'bank', bankId: 'bnk_1' } } });
    const next = () => {
      pipeline.bench.nowMs += 600_000;
      pipeline.run(considerPoll(ID, { jitter: 0 }));
      return pipeline.account.poll!;
    };
    const answer = (number: number, more: Partial<Result>) => {
      pipeline.run(receiveResult(ID, { ...pipeline.resultOf(number, []), ...more }));
      pipeline.finish();
    };
    answer(next().number, { checkpoint: 'c1' });
    expect(next().window).toMatchObject({ since: 'c1' });
    answer(2, { cursor: 'p2' });
    expect(next().window).toMatchObject({ since: 'c1', cursor: 'p2' });
  });

  test('books fees, payouts and disputes once, and takes back what the processor withdraws', () => {
    const pipeline = new Pipeline({ role: 'processor' });
    const rows = (['capture', 'fee', 'payout', 'dispute'] as const).map((kind, at) =>
      row(1, -(10 ** at), { kind, bankId: kind }),
    );
    pipeline.poll(rows);
    pipeline.poll(rows);
    pipeline.poll([rows[0]!, { ...rows[1]!, amount: -12 }, rows[2]!]);
    const balances: Record<string, number> = {};
    for (const { account, amount } of pipeline.events.flatMap(({ postings = [] }) => postings))
      balances[account] = (balances[account] ?? 0) + amount;
    expect(balances).toEqual({ processor_receivable: -112, processor_fees: 12, payouts_in_transit: 100, disputes: 0 });
  });
});

describe('a statement, as [added, modified, removed, unchanged]', () => {
  const account = () => new Pipeline({ source: { type: 'statements' } });

  test.each([[() => undefined], [() => 'same'], [(at: number) => `id-${at}`]])(
    'keeps identical rows apart (%#)',
    (idOf) => {
      const pipeline = account();
      const twins = (count: number) => Array.from({ length: count }, (_, at) => row(5, -450, { bankId: idOf(at) }));
      expect([2, 2, 3].map((count) => pipeline.statement(twins(count)))).toEqual([
        [2, 0, 0, 0],
        [0, 0, 0, 2],
        [1, 0, 0, 2],
      ]);
    },
  );

  test('takes ids that start again in each file for new rows', () => {
    const pipeline = account();
    pipeline.statement([row(1, -101, { bankId: '1' })]);
    expect(pipeline.statement([row(9, -909, { bankId: '1' })])).toEqual([1, 0, 0, 0]);
  });

  test('adds nothing for the same entries in another format', () => {
    const pipeline = account();
    pipeline.statement([row(1, -101), row(2, -202)]);
    const reworded = [row(1, -101, { description: 'CARD 12 CAFE' }), row(2, -202, { description: 'X', bankId: 'b' })];
    expect(pipeline.statement(reworded, { format: 'ofx' })).toEqual([0, 0, 0, 2]);
  });

  test('keeps the rows of a day that two files share', () => {
    const pipeline = account();
    pipeline.statement([row(1, -101), row(5, -505)]);
    expect(pipeline.statement([row(5, -505, { description: 'Books' }), row(9, -909)])).toEqual([2, 0, 0, 0]);
  });

  test.each([
    ['bank-77', [0, 1, 0, 1]],
    ['bank-78', [1, 0, 1, 1]],
  ])('posts a pending row as %s, and the older file does not undo it', (bankId, counts) => {
    const pipeline = account();
    const older = [row(1, -101), row(3, -2003, { pending: true, bankId: 'bank-77' })];
    pipeline.statement(older);
    expect(pipeline.statement([row(1, -101), row(4, -2403, { bankId })])).toEqual(counts);
    expect(pipeline.statement(older)).toEqual([0, 0, 0, 2]);
    const [, posted] = pipeline.rows;
    expect(posted!.pendingNumber ?? posted!.number).toBe(2);
  });

  test('removes a row that a newer file lacks, but not one that an older file lacks', () => {
    const pipeline = account();
    pipeline.statement([row(1, -101), row(3, -303), row(5, -505), row(9, -909)]);
    expect(pipeline.statement([row(1, -101), row(5, -505)])).toEqual([0, 0, 0, 2]);
    expect(pipeline.statement([row(1, -101), row(5, -505), row(9, -909)])).toEqual([0, 0, 1, 3]);
  });
});
