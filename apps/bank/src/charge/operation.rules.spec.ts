import { ChallengeAnswered, type BankOperation } from '@holdfast/contracts';
import { RuleBench } from '@holdfast/rules';
import fc from 'fast-check';
import { fateOf, NO_FAULTS, openDefaultBank } from '../bank/bank.rules';
import { Cards, issueCard, reportCard } from '../card/card.rules';
import { payOut, Settlements } from '../settlement/settlement.rules';
import { Charges } from './charge.rules';
import { answerChallenge, answerTo, lapse, operate } from './operation.rules';

const ACCOUNT = 'sto_test.bnk_default';
const DAY_MS = 24 * 3600_000;
const deadline = '2027-01-01T00:01:00Z';
const charge = (amount: number) => ({ token: 'tok', amount, currency: 'USD', deadline });
const sale = (amount: number): BankOperation => ({ type: 'authorize', capture: true, ...charge(amount) });
const hold = (amount: number): BankOperation => ({ type: 'authorize', capture: false, ...charge(amount) });
const post = (amount: number): BankOperation => ({ type: 'post', approvedAt: deadline, ...charge(amount) });
const refund = (amount: number): BankOperation => ({ type: 'refund', refundId: 'ref_1', amount });

function bankWith(balance: number, details = {}) {
  const bench = new RuleBench();
  bench.when(openDefaultBank);
  const card = { token: 'tok', holder: 'Ada', currency: 'USD', creditLimit: 0, challenge: false, ...details };
  bench.when(issueCard('card_1', balance, card));
  return {
    bench,
    card: () => bench.streams.counters(Cards, 'card_1'),
    /** Gives the outcome, or the code of a decline. */
    ask(key: string, operation: BankOperation, { paymentId = 'pay_1', faults = {} } = {}) {
      const request = { key, operation, paymentId, bankId: 'bnk_default', merchantId: 'sto_test' };
      bench.when({ decide: (streams, nowMs) => operate(request, { ...NO_FAULTS, ...faults }, streams, nowMs) });
      const answer = answerTo(request, bench.streams);
      return answer.outcome === 'declined' ? answer.code : answer.outcome;
    },
  };
}

describe('authorizing', () => {
  test('a card pays up to its balance and credit limit', () => {
    const { ask, card } = bankWith(1003, { creditLimit: 500 });
    expect(ask('a', sale(1504))).toBe('insufficient_funds');
    expect(ask('b', sale(1503), { paymentId: 'pay_2' })).toBe('approved');
    expect(card()).toEqual({ available: 0, held: 0 });
  });

  test('a repeat gets the first answer, although the card was reported and the deadline has passed', () => {
    const { ask, card, bench } = bankWith(5000);
    ask('a', sale(1003));
    bench.when(reportCard('card_1', 'stolen'));
    expect(ask('b', sale(1), { paymentId: 'pay_2' })).toBe('card_lost_or_stolen');
    bench.nowMs += DAY_MS;
    expect([ask('a', sale(1003)), ask('a', { type: 'inquire' })]).toEqual(['approved', 'approved']);
    expect(card().available).toBe(3997);
  });

  test('an authorization that arrives after "never seen" is refused', () => {
    const { ask, card } = bankWith(5000);
    expect(ask('a', { type: 'inquire' })).toBe('never_seen');
    expect(ask('a', sale(1003))).toBe('never_seen');
    expect(card().available).toBe(5000);
  });

  test('a void that overtakes its authorization refuses the latecomer', () => {
    const { ask, card } = bankWith(5000);
    expect(ask('v', { type: 'void' })).toBe('approved');
    expect([ask('a', sale(1003)), ask('p', post(1003))]).toEqual(['not_allowed', 'not_allowed']);
    expect(card().available).toBe(5000);
  });

  test('a shopper who left is not charged', () => {
    const { ask, bench } = bankWith(5000);
    bench.nowMs += 60_001;
    expect(ask('a', sale(1003))).toBe('too_late');
  });

  test('an unknown token and another currency are declined', () => {
    expect(bankWith(5000, { token: 'other' }).ask('a', sale(1))).toBe('card_not_found');
    expect(bankWith(5000, { currency: 'JPY' }).ask('a', sale(1))).toBe('card_declined');
  });
});

describe('holds', () => {
  test('a partial capture frees the rest', () => {
    const { ask, card } = bankWith(5000);
    ask('a', hold(1003));
    expect(card()).toEqual({ available: 3997, held: 1003 });
    expect(ask('x', { type: 'capture', amount: 1004 })).toBe('not_allowed');
    expect(ask('c', { type: 'capture', amount: 601 })).toBe('approved');
    expect(card()).toEqual({ available: 4399, held: 0 });
  });

  test('an expired hold is freed, and cannot be captured', () => {
    const { ask, card, bench } = bankWith(5000);
    ask('a', hold(1003));
    expect(bench.when(lapse('pay_1')).events).toEqual([]);
    bench.nowMs += 7 * DAY_MS;
    bench.when(lapse('pay_1'));
    expect(ask('c', { type: 'capture', amount: 1003 })).toBe('authorization_expired');
    expect(ask('v', { type: 'void' })).toBe('approved');
    expect(card()).toEqual({ available: 5000, held: 0 });
  });
});

describe('giving back', () => {
  test('refunds stop at what was captured, and a reversal gives only the rest', () => {
    const { ask, card } = bankWith(20_000);
    ask('a', sale(10_001));
    expect([ask('r1', refund(6001)), ask('r2', refund(6001))]).toEqual(['approved', 'not_allowed']);
    ask('v', { type: 'void' });
    expect(card().available).toBe(20_000);
  });

  test('a bank can refuse refunds and reversals, and still frees holds', () => {
    const { ask, card } = bankWith(5000);
    const faults = { refuseRefunds: true, refuseReversals: true };
    ask('a', sale(1003));
    ask('h', hold(7), { paymentId: 'pay_2' });
    expect([ask('r', refund(1), { faults }), ask('v', { type: 'void' }, { faults })]).toEqual([
      'not_allowed',
      'not_allowed',
    ]);
    expect(ask('w', { type: 'void' }, { faults, paymentId: 'pay_2' })).toBe('approved');
    expect(card()).toEqual({ available: 3997, held: 0 });
  });
});

test('a played-back debit is posted past the limit, even after its online attempt was closed', () => {
  const { ask, card } = bankWith(500);
  ask('a', { type: 'inquire' });
  expect(ask('p', post(1003))).toBe('approved');
  expect(card().available).toBe(-503);
});

describe('a challenge', () => {
  test.each([
    [true, 'approved', 3997],
    [false, 'challenge_failed', 5000],
  ])('passed: %s', (isPassed, answer, available) => {
    const { ask, card, bench } = bankWith(5000, { challenge: true });
    expect(ask('a', sale(1003))).toBe('challenge');
    expect(bench.when(answerChallenge('pay_1', isPassed)).sent(ChallengeAnswered)).toEqual([{ paymentId: 'pay_1' }]);
    expect(ask('a', { type: 'inquire' })).toBe(answer);
    expect(card().available).toBe(available);
  });

  test('cannot be passed after a void', () => {
    const { ask, bench } = bankWith(5000, { challenge: true });
    ask('a', sale(1003));
    ask('v', { type: 'void' });
    expect(bench.when(answerChallenge('pay_1', true)).refusal?.code).toBe('challenge_closed');
    expect(ask('a', { type: 'inquire' })).toBe('challenge_failed');
  });
});

test('a payout is captures less refunds and the fee, and later money waits for the next', () => {
  const { ask, bench } = bankWith(50_000);
  ask('a', sale(10_007));
  ask('r', refund(1001));
  expect(bench.when(payOut(ACCOUNT)).events).toEqual([{ type: 'PaidOut', amount: 8856, fee: 150, captured: 10_007 }]);
  ask('r2', refund(3));
  expect(bench.when(payOut(ACCOUNT)).refusal?.code).toBe('nothing_to_pay_out');
  expect(bench.streams.counters(Settlements, ACCOUNT)).toEqual({ balance: -3, captured: 0, lines: 5 });
});

test('a flaky bank loses requests and replies alike', () => {
  const flaky = { ...NO_FAULTS, mode: 'flaky', failureRate: 0.4 } as const;
  expect([0.1, 0.3, 0.4].map((roll) => fateOf(flaky, roll))).toEqual(['request_lost', 'reply_lost', 'answered']);
});

test('in any order and with any repeats, a key keeps its answer and money is conserved', async () => {
  const operations: [string, BankOperation][] = [
    ['a', sale(1003)],
    ['a', hold(1003)],
    ['a', { type: 'inquire' }],
    ['p', post(1003)],
    ['c', { type: 'capture', amount: 701 }],
    ['v', { type: 'void' }],
    ['r1', refund(401)],
    ['r2', refund(499)],
  ];
  const payments = ['pay_1', 'pay_2', 'pay_3'];
  const steps = fc.array(fc.tuple(fc.constantFrom(...payments), fc.constantFrom(...operations)), {
    maxLength: 40,
    size: 'max',
  });
  await fc.assert(
    fc.property(steps, (steps) => {
      const { ask, card, bench } = bankWith(2500);
      const answers = new Map();
      for (const [paymentId, [key, operation]] of steps) {
        const answer = ask(key, operation, { paymentId });
        expect(answer).toBe(answers.get(paymentId + key) ?? answer);
        answers.set(paymentId + key, answer);
      }
      const kept = payments.map((id) => bench.streams.get(Charges, id)).map((c) => (c ? c.captured - c.returned : 0));
      expect(kept.every((amount) => amount >= 0 && amount <= 1003)).toBe(true);
      const total = kept.reduce((a, b) => a + b);
      expect(card().available + card().held + total).toBe(2500);
      expect(bench.streams.counter(Settlements, ACCOUNT, 'balance')).toBe(total);
    }),
    { seed: 1, numRuns: 200 },
  );
});
