import { Notify, type StoreProfile } from '@holdfast/contracts';
import { RuleBench } from '@holdfast/rules';
import { Breaks, resolveBreak } from '../break/break.rules';
import { followStore, judge, Matchings } from './matching.rules';
import type { Item, Leg, Position } from './position.rules';

const STORE = 'sto_test';
const storeAt = (bankId: string): StoreProfile => ({
  id: STORE,
  name: 'Shop',
  currency: 'USD',
  timeZone: 'UTC',
  terms: { processor: { type: 'bank', bankId } },
});

function position(
  reference: string,
  expected: number[],
  actual: number[],
  extra: Partial<Item> = {},
  leg: Leg = 'payment',
): Position {
  const item = (amount: number) => ({ id: reference, amount, date: '2027-03-02', ...extra });
  return { leg, reference, expected: expected.map(item), actual: actual.map(item) };
}

function matcher() {
  const bench = new RuleBench();
  bench.when(followStore(storeAt('bnk_1'), 1, 'acc_1'));
  let ids = 0;
  const command = (positions: Position[]) => {
    const { runs, ledgerAt, sequences } = bench.streams.get(Matchings, STORE)!;
    const survey = { runs, progress: { ledgerAt, sequences }, hasMore: false, positions, known: [] };
    return judge(
      STORE,
      survey,
      positions.map(() => `brk_${ids++}`),
    );
  };
  const run = (...positions: Position[]) =>
    bench
      .when(command(positions))
      .sent(Notify)
      .map(({ type, data }) => `${type} ${data.reference} ${data.reason}`);
  return { bench, command, run };
}

test.each([
  [[101], [], 'missing_at_bank'],
  [[101, -101], [101], 'missing_at_bank'],
  [[], [101], 'missing_in_ledger'],
  [[101], [101, -101], 'missing_in_ledger'],
  [[101], [101, 101], 'duplicate'],
  [[101], [110], 'amount_mismatch'],
])('%j against %j is one break, %s, until the sides agree', (expected, actual, reason) => {
  const { run } = matcher();
  expect(run(position('pay_1', expected, actual))).toEqual([`break.opened pay_1 ${reason}`]);
  expect(run(position('pay_1', expected, actual))).toEqual([]);
  expect(run(position('pay_1', [101], [101]))).toEqual([`break.closed pay_1 ${reason}`]);
});

test('what may still be on its way is no break', () => {
  expect(matcher().run(position('pay_1', [101], [], { isEarly: true }))).toEqual([]);
});

test('of two runs over the same stretch, only the first counts', () => {
  const { bench, command } = matcher();
  const [first, stale] = [command([position('pay_1', [101], [])]), command([position('pay_2', [202], [])])];
  bench.when(first);
  expect(bench.when(stale).events).toEqual([]);
});

describe('a row without a reference', () => {
  const payment = position('pay_1', [101], []);

  test('matches the one payment of its amount and time', () => {
    expect(matcher().run(payment, position('txn_1', [], [101], { date: '2027-03-04' }))).toEqual([]);
  });

  test('matches neither one of two, nor one that is too old', () => {
    expect(matcher().run(payment, position('pay_2', [101], []), position('txn_1', [], [101]))).toHaveLength(3);
    expect(matcher().run(payment, position('txn_1', [], [101], { date: '2027-03-20' }))).toHaveLength(2);
  });

  test('and its twin are one duplicate', () => {
    expect(matcher().run(payment, position('txn_1', [], [101]), position('txn_2', [], [101]))).toEqual([
      'break.opened pay_1 duplicate',
    ]);
  });
});

test('a payout that is off is a break, unless a break on one of its payments says so already', () => {
  const payout = position('po_1', [1202], [1000], {}, 'payout');
  expect(matcher().run(payout)).toEqual(['break.opened po_1 amount_mismatch']);
  expect(matcher().run(payout, position('pay_1', [202], [202, 202], { payoutId: 'po_1' }))).toEqual([
    'break.opened pay_1 duplicate',
  ]);
});

describe('a resolved break', () => {
  const short = position('pay_1', [101], []);
  const writeOff = [
    { account: 'processor_receivable', amount: -101 },
    { account: 'reconciliation_differences', amount: 101 },
  ] as const;

  test('stays resolved, and asks for a review if the late side comes after a correction', () => {
    const { bench, run } = matcher();
    run(short);
    bench.when(resolveBreak('brk_0', 'Written off.', writeOff));
    expect(run(short)).toEqual([]);
    expect(run(position('pay_1', [101], [101]))).toEqual(['break.opened pay_1 correction_outdated']);
    expect(run(position('pay_1', [101], [101]))).toEqual([]);
    expect(bench.streams.get(Breaks, 'brk_0')?.status).toBe('resolved');
  });

  test('cannot change what is owed on gift cards', () => {
    const { bench, run } = matcher();
    run(short);
    const postings = [writeOff[0], { account: 'gift_card_liability', amount: 101 }] as const;
    expect(bench.when(resolveBreak('brk_0', 'x', postings)).refusal?.detail).toMatch(/adjust the gift card/);
  });
});

test('a store gets one account for each processor, whatever the order and repeats of its changes', () => {
  const bench = new RuleBench();
  [2, 1, 2, 1].forEach((version, at) => bench.when(followStore(storeAt(`bnk_${version}`), version, `acc_${at}`)));
  expect(bench.streams.get(Matchings, STORE)?.links).toEqual({ bnk_2: 'acc_0', bnk_1: 'acc_1' });
});
