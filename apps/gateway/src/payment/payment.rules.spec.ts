import { MoneyMoved, Notify, PaymentReported, RefundReported } from '@holdfast/contracts';
import { RuleBench } from '@holdfast/rules';
import fc from 'fast-check';
import { listCard } from '../offline/card-list.rules';
import { OfflineQueues, queueIdOf } from '../offline/queue.rules';
import { refundForCheckout } from '../refund/refund.rules';
import { attemptEnded, CHALLENGE_LIFE_MS, startPlayback } from './answers.rules';
import { captureForCheckout, expire, reverseForCheckout } from './commands.rules';
import { finishScreening, requestPayment } from './opening.rules';
import { paymentIn, Payments } from './payment.rules';
import { nextOperation } from './record.rules';

const APPROVED = { type: 'approved' };
const CHALLENGE = { type: 'challenge', nextAction: { type: 'sandbox_challenge', paymentId: 'pay_1' } };
const declined = (code) => ({ type: 'declined', failure: { code, detail: code } });
const STAND_IN = { limits: { floorLimit: 2000, totalLimit: 3000, maxAgeSeconds: 60 }, fingerprint: 'card' };
const OUTAGE = { isReachable: false, standIn: STAND_IN };

/** The rules, with the jobs and the messages that they have left so far. */
class Gateway extends RuleBench {
  jobs = new Map();
  sent = [];

  when(command) {
    const verdict = super.when(command);
    for (const effect of verdict.effects) {
      if (effect.kind === 'send') this.sent.push(effect);
      if (effect.kind === 'schedule' && effect.payload?.operation)
        this.jobs.set(`${effect.job.kind} ${effect.key}`, effect);
      if (effect.kind === 'unschedule') this.jobs.delete(`${effect.job.kind} ${effect.key}`);
    }
    return verdict;
  }

  request({ id = 'pay_1', order = {}, ...routing } = {}) {
    const deadline = new Date(this.nowMs + 120_000).toISOString();
    const processor = { type: 'bank', bankId: 'bnk_1' };
    const sale = {
      checkoutId: 'chk_1',
      amount: 1003,
      currency: 'USD',
      token: 't',
      capture: 'automatic',
      processor,
      deadline,
    };
    return this.when(
      requestPayment({ id, storeId: 'sto_test', isReachable: true, order: { ...sale, ...order }, ...routing }),
    );
  }

  take(name = [...this.jobs.keys()][0]) {
    const { payload } = this.jobs.get(name);
    this.jobs.delete(name);
    if (payload.operation.type !== 'post') return payload;
    this.when(startPlayback(payload.paymentId));
    const operation = nextOperation(this.payment);
    return operation?.type === 'post' ? { ...payload, operation } : undefined;
  }

  answer(outcome, attempt = this.take(), jitter = 0.5) {
    return this.when(attemptEnded({ attempt, outcome, jitter }));
  }

  reverse = () => this.when(reverseForCheckout('pay_1', 'chk_1'));
  refund = (id, amount) => this.when(refundForCheckout(id, { paymentId: 'pay_1', amount }));
  all = (message) => this.sent.filter((effect) => effect.message === message).map(({ data }) => data);

  get payment() {
    return paymentIn(this.streams, 'pay_1');
  }
  get next() {
    return [...this.jobs.values()].map(({ payload }) => payload.operation);
  }
  get reports() {
    return this.all(PaymentReported).map(({ status }) => status);
  }
  get moved() {
    return this.all(MoneyMoved).flatMap(({ movements }) => movements.map(({ kind, amount }) => [kind, amount]));
  }
  get queue() {
    return this.streams.counters(OfflineQueues, queueIdOf('sto_test'));
  }
}

let gateway: Gateway;
beforeEach(() => void (gateway = new Gateway()));

describe('a payment', () => {
  it('costs two events and one trip to the bank', () => {
    const events = [...gateway.request().events, ...gateway.answer(APPROVED).events];
    expect(events.map(({ type }) => type)).toEqual(['PaymentRequested', 'PaymentCaptured']);
    expect([gateway.next, gateway.reports, gateway.moved]).toEqual([[], ['captured'], [['card_captured', 1003]]]);
  });

  it('is unknown after timeouts, and never declined by them', () => {
    gateway.request();
    for (let attempts = 0; attempts < 50; attempts++) {
      gateway.answer(undefined);
      gateway.nowMs += 3600_000;
    }
    expect([gateway.payment.status, gateway.reports]).toEqual(['unknown', []]);
    expect(gateway.next).toEqual([{ type: 'inquire', abandon: false }]);
    gateway.answer(APPROVED);
    expect(gateway.reports).toEqual(['captured']);
  });

  it('waits a random share of a growing, capped delay between attempts', () => {
    gateway.request();
    const attempt = gateway.take();
    gateway.answer(undefined, { ...attempt, retries: 2 });
    const inquiry = gateway.take();
    const delay = (retries, jitter) =>
      gateway.answer(undefined, { ...inquiry, retries }, jitter).effects[0].dueAtMs - gateway.nowMs;
    expect([delay(0, 0), delay(0, 0.5), delay(2, 0.5), delay(900, 0.999)]).toEqual([0, 100, 400, 1998]);
  });

  it('is not stood in, or declined locally, once it may have been sent', () => {
    gateway.request();
    gateway.answer(undefined);
    expect(gateway.request(OUTAGE).effects).toEqual([]);
    const verdict = { failure: { code: 'risk_declined', detail: '' } };
    expect(gateway.when(finishScreening('pay_1', verdict, { storeId: 'sto_test', ...OUTAGE })).effects).toEqual([]);
  });

  it('is not sent after its shopper has left', () => {
    gateway.request({ order: { deadline: new Date(gateway.nowMs - 1).toISOString() } });
    expect([gateway.payment.failure.code, gateway.next]).toEqual(['bank_unavailable', []]);
  });

  it('is refused for good when its cancel overtook it', () => {
    gateway.reverse();
    gateway.request();
    gateway.request();
    expect([gateway.payment.status, gateway.next, gateway.moved]).toEqual(['voided', [], []]);
  });

  it('is reversed when the bank approves after the cancel', () => {
    gateway.request();
    const authorize = gateway.take();
    gateway.reverse();
    gateway.answer(APPROVED, authorize);
    expect([gateway.next, gateway.reports]).toEqual([[{ type: 'void' }], []]);
    gateway.answer(APPROVED);
    expect(gateway.reports).toEqual(['voided']);
    expect(gateway.moved).toEqual([
      ['card_captured', 1003],
      ['card_refunded', 1003],
    ]);
  });

  it('books a reversal that the bank refuses as a liability', () => {
    gateway.request();
    gateway.answer(APPROVED);
    gateway.reverse();
    gateway.answer(declined('card_declined'));
    expect([gateway.moved.at(-1), gateway.reports.at(-1)]).toEqual([['card_reversal_refused', 1003], 'voided']);
  });

  it('is captured once however often that is asked, and does not expire meanwhile', () => {
    gateway.request({ order: { capture: 'manual' } });
    gateway.answer(APPROVED);
    gateway.when(captureForCheckout('pay_1', 701));
    expect(gateway.when(captureForCheckout('pay_1', 701)).effects).toEqual([]);
    gateway.nowMs += 8 * 86_400_000;
    expect(gateway.when(expire('pay_1')).effects).toEqual([]);
    gateway.answer(APPROVED);
    expect(gateway.moved).toEqual([['card_captured', 701]]);
  });

  it('reports an abandoned challenge only after the processor has closed it', () => {
    gateway.request();
    gateway.answer(CHALLENGE);
    gateway.nowMs += CHALLENGE_LIFE_MS;
    gateway.when(expire('pay_1'));
    expect([gateway.next, gateway.reports]).toEqual([[{ type: 'inquire', abandon: true }], ['requires_action']]);
    gateway.answer(declined('bank_unavailable'));
    expect(gateway.all(PaymentReported).at(-1)).toMatchObject({ status: 'declined', failureCode: 'card_declined' });
  });

  it("is confirmed at Stripe only after Stripe's id is committed", () => {
    gateway.request({ order: { processor: { type: 'stripe', sealedSecretKey: 's' } } });
    const prepare = gateway.take();
    gateway.answer({ type: 'prepared', processorReference: 'pi_1' }, prepare);
    expect(gateway.answer({ type: 'prepared', processorReference: 'pi_2' }, prepare).effects).toEqual([]);
    expect(gateway.take()).toMatchObject({ processorReference: 'pi_1', operation: { type: 'authorize' } });
  });
});

describe('standing in', () => {
  const outcomeOf = (id, request) => {
    gateway.request({ id, ...OUTAGE, ...request });
    const { status, failure } = paymentIn(gateway.streams, id);
    return failure?.code ?? status;
  };

  it('keeps to the floor limit and the total limit', () => {
    const outcomes = [2001, 2000, 1001, 1000, 1].map((amount) => outcomeOf(`pay_${amount}`, { order: { amount } }));
    expect(outcomes).toEqual(['bank_unavailable', 'queued', 'bank_unavailable', 'queued', 'bank_unavailable']);
    expect(gateway.queue).toMatchObject({ depth: 2, exposure: 3000 });
  });

  it('refuses a listed card, a manual capture, and a store that has not opted in', () => {
    expect(outcomeOf('pay_1', { standIn: undefined })).toBe('bank_unavailable');
    expect(outcomeOf('pay_2', { order: { capture: 'manual' } })).toBe('bank_unavailable');
    gateway.when(listCard('card', 'stolen'));
    expect(outcomeOf('pay_3', {})).toBe('card_lost_or_stolen');
  });

  it('comes after the risk checks', () => {
    expect(outcomeOf('pay_1', { risk: { limits: { ticketLimit: 5 }, payerHash: 'p' } })).toBe('pending');
    gateway.when(finishScreening('pay_1', { failure: { code: 'risk_declined' } }, { storeId: 'sto_test', ...OUTAGE }));
    expect([gateway.reports, gateway.queue.depth]).toEqual([['declined'], 0]);
  });

  it("queues a till's sale past every limit, aged from its approval", () => {
    const approvedAt = new Date(gateway.nowMs - 5000).toISOString();
    gateway.request({ order: { amount: 9001 }, approvedByTill: { approvedAt, maxAgeSeconds: 60 } });
    expect(gateway.all(PaymentReported)).toMatchObject([{ status: 'captured', offline: true }]);
    expect(gateway.next).toMatchObject([
      { type: 'post', amount: 9001, deadline: new Date(gateway.nowMs + 55_000).toISOString() },
    ]);
  });

  it('shrinks a debit that has not left by its refund', () => {
    gateway.request(OUTAGE);
    gateway.refund('ref_1', 303);
    gateway.answer(APPROVED);
    expect(gateway.moved).toEqual([
      ['offline_approved', 1003],
      ['offline_forgiven', 303],
      ['offline_collected', 700],
    ]);
    expect(gateway.queue).toMatchObject({ depth: 0, exposure: 0 });
  });

  it('holds a refund until the bank has answered the debit, and pays nothing that was not collected', () => {
    gateway.request(OUTAGE);
    const post = gateway.take();
    gateway.refund('ref_1', 303);
    expect([gateway.next, gateway.all(RefundReported)]).toEqual([[], []]);
    gateway.answer(declined('card_lost_or_stolen'), post);
    expect(gateway.all(RefundReported)).toMatchObject([{ outcome: 'failed', failureCode: 'payment_not_collected' }]);
    expect([gateway.next, gateway.moved.at(-1), gateway.reports]).toEqual([[], ['offline_lost', 1003], ['captured']]);
    expect(gateway.all(Notify)).toMatchObject([{ type: 'offline_payment.rejected', data: { amount: 1003 } }]);
    expect(gateway.queue).toEqual({ depth: 0, exposure: 0, losses: 1, amount_lost: 1003 });
  });
});

/** Answers each operation once and for good, as the port requires. */
class ModelBank {
  answers = new Map();
  taken = 0;
  held = 0;

  constructor(private readonly refuses: readonly string[]) {}

  perform({ operation }) {
    const { type, amount, refundId } = operation;
    const key = type === 'inquire' ? 'authorize' : (refundId ?? type);
    if (this.answers.has(key)) return this.answers.get(key);
    const isRefused = type === 'inquire' || (this.refuses.includes(type) && !(type === 'void' && this.held));
    this.answers.set(key, isRefused ? declined('card_declined') : APPROVED);
    if (isRefused) return this.answers.get(key);
    this.held = type === 'authorize' && !operation.capture ? amount : 0;
    if (type === 'void') this.taken = 0;
    else if (!this.held) this.taken += type === 'refund' ? -amount : amount;
    return APPROVED;
  }
}

it('agrees with the bank in the end, whatever is lost, repeated or reordered', async () => {
  const step = fc.record({
    act: fc.constantFrom(
      'request',
      'send',
      'send',
      'arrive',
      'arrive',
      'answer',
      'answer',
      'timeout',
      'capture',
      'reverse',
      'refund',
    ),
    pick: fc.nat(1002),
  });
  const request = fc.constantFrom({}, { order: { capture: 'manual' } }, OUTAGE);
  const refuses = fc.subarray(['authorize', 'capture', 'void', 'refund', 'post']);
  const property = fc.property(
    request,
    refuses,
    fc.array(step, { maxLength: 40, size: 'max' }),
    (request, refuses, steps) => {
      const [gateway, bank] = [new Gateway(), new ModelBank(refuses)];
      const [sent, answered, unfinished] = [[], [], new Set()];
      for (const { act, pick } of [
        { act: steps[0]?.act === 'reverse' ? 'reverse' : 'request' },
        ...steps,
        { act: 'request' },
      ]) {
        const any = (items) => items[pick % items.length];
        if (act === 'request') gateway.request(request);
        else if (act === 'reverse') gateway.reverse();
        else if (act === 'capture' && gateway.payment) gateway.when(captureForCheckout('pay_1', pick + 1));
        else if (act === 'refund' && gateway.payment) gateway.refund(`ref_${pick % 4}`, pick + 1);
        else if (act === 'send' && gateway.jobs.size > 0) {
          const attempt = gateway.take(any([...gateway.jobs.keys()]));
          if (attempt) unfinished.add(sent[sent.push(attempt) - 1]);
        } else if (act === 'arrive' && sent.length > 0) answered.push([bank.perform(any(sent)), any(sent)]);
        else if (act === 'timeout' && sent.length > 0) {
          gateway.answer(undefined, any(sent));
          unfinished.delete(any(sent));
        } else if (act === 'answer' && answered.length > 0) {
          gateway.answer(...any(answered));
          unfinished.delete(any(answered)[1]);
        }
      }
      for (const attempt of unfinished) gateway.answer(undefined, attempt);
      while (gateway.jobs.size > 0) {
        const attempt = gateway.take();
        if (attempt) gateway.answer(bank.perform(attempt), attempt);
      }
      for (const attempt of sent) expect(gateway.answer(bank.perform(attempt), attempt).effects).toEqual([]);

      const total = (name) => gateway.moved.reduce((sum, [kind, amount]) => sum + (kind === name ? amount : 0), 0);
      expect(total('card_captured') + total('offline_collected') - total('card_refunded')).toBe(bank.taken);
      expect(total('offline_approved')).toBe(
        total('offline_collected') + total('offline_forgiven') + total('offline_lost'),
      );
      expect(bank.taken).toBeGreaterThanOrEqual(0);
      expect(bank.held > 0).toBe(gateway.payment.status === 'authorized');
      expect(gateway.queue).toMatchObject({ depth: 0, exposure: 0 });
      expect([Payments.inFlight(gateway.payment), gateway.payment.pendingRefunds ?? []]).toEqual([false, []]);
      const sources = gateway.all(MoneyMoved).map(({ source }) => source);
      expect(new Set(sources).size).toBe(sources.length);
      if (steps.some(({ act }) => act === 'reverse')) {
        expect(gateway.reports.at(-1)).toMatch(/voided|declined/);
        expect(bank.taken).toBe(total('card_reversal_refused'));
      }
    },
  );
  await fc.assert(property, { seed: 20270105, numRuns: 300 });
});
