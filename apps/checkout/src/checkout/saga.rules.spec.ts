import {
  AuthorizePayment,
  CapturePayment,
  CommitGifts,
  Notify,
  ReclaimSoldGifts,
  RefundPayment,
  ReleaseGifts,
  ReserveGifts,
  ReversePayment,
  SettleGiftRefund,
} from '@holdfast/contracts';
import { RuleBench } from '@holdfast/rules';
import fc from 'fast-check';
import { refundStatusOf, Refunds } from '../refund/refund.rules';
import { requestRefund, undoCheckout } from '../refund/requests.rules';
import { giftRefundSettled, refundReported, soldGiftsReclaimed } from '../refund/saga.rules';
import { playBackSale } from '../till/till.rules';
import { Checkouts } from './checkout.rules';
import { checkoutView } from './checkout.view';
import { cancelAttempt, cancelCheckout, captureCheckout, startCheckout } from './requests.rules';
import * as saga from './saga.rules';

const checkoutId = 'chk_1';
const terms = {
  processor: { type: 'bank', bankId: 'b' },
  offline: { floorLimit: 9001, totalLimit: 9001, maxAgeSeconds: 9 },
};
const card = { type: 'card', token: 't' };
const split = {
  amount: 5003,
  currency: 'USD',
  capture: 'automatic',
  tenders: [{ type: 'gift_card', codeHash: 'h' }, card],
  terms,
  traceId: 't',
  attemptHash: 'a',
};
const held = saga.giftsReserved({ checkoutId, shares: [{ giftCardId: 'gc_1', amount: 2001, last4: 'AAAA' }] });
const reported = (status, more = {}) => saga.paymentReported({ paymentId: 'pay_1', checkoutId, status, ...more });
const cancel = cancelCheckout(checkoutId, 'ref_undo', false);
const paidInFull = [held, reported('captured'), saga.giftsCommitted(checkoutId)];

function started(order = {}, ...commands) {
  const bench = new RuleBench();
  for (const command of [startCheckout(checkoutId, { ...split, ...order }), ...commands])
    expect(bench.when(command).refusal).toBeUndefined();
  return Object.assign(bench, { view: (id = checkoutId) => checkoutView(bench.streams.get(Checkouts, id)) });
}

describe('the saga', () => {
  it('asks the card for the rest, and takes the gift value only after its approval', () => {
    const bench = started();
    const charging = bench.when(held);
    expect([charging.sent(AuthorizePayment)[0].amount, charging.sent(CommitGifts)]).toEqual([3002, []]);
    expect(bench.when(reported('captured')).sent(CommitGifts)[0].amounts).toEqual([2001]);
    expect(bench.view().paid).toBe(false);
    expect(bench.when(saga.giftsCommitted(checkoutId)).sent(Notify)[0].data).toMatchObject({ paid: true });
  });

  it('is failed only once the gift value is back', () => {
    const bench = started({}, held);
    expect(bench.when(reported('declined', { failureCode: 'insufficient_funds' })).sent(ReleaseGifts)).toHaveLength(1);
    expect(bench.view().status).toBe('processing');
    bench.when(saga.giftsReleased(checkoutId));
    expect(bench.view()).toMatchObject({ status: 'failed', failureCode: 'insufficient_funds' });
  });

  it('reverses the card when an expired hold cannot be taken again', () => {
    const bench = started({}, held, reported('captured'));
    expect(bench.when(saga.giftsLost(checkoutId)).sent(ReversePayment)).toHaveLength(1);
    for (const answer of [reported('voided'), saga.giftsReleased(checkoutId)]) bench.when(answer);
    expect(bench.view()).toMatchObject({ status: 'failed', amountCaptured: 0 });
  });

  it('keeps gift cards from paying for the gift cards that it sells', () => {
    const sold = [{ giftCardId: 'gc_new', amount: 4001, codeHash: 'n', last4: 'NNNN' }];
    const [reserve] = new RuleBench().when(startCheckout(checkoutId, { ...split, sold })).sent(ReserveGifts);
    expect([reserve.amount, reserve.card.base]).toEqual([1002, 4001]);
  });

  it('refuses a second checkout for a reference that is running', () => {
    const second = startCheckout('chk_2', { ...split, attemptHash: 'b', claimHash: 'r' });
    expect(started({ claimHash: 'r' }).when(second).refusal.code).toBe('checkout_in_progress');
  });

  it('lets a cancel lose once a capture has begun', () => {
    const bench = started(
      { capture: 'manual' },
      held,
      reported('authorized'),
      captureCheckout(checkoutId, 2500, { minimum: 1 }),
    );
    expect(bench.when(cancel).refusal.code).toBe('already_captured');
    expect(bench.when(saga.giftsPinned(checkoutId)).sent(CapturePayment)[0].amount).toBe(499);
  });

  it.each([
    [2021, { minimum: 50 }, [1971, 50]],
    [2504, { minimum: 50, step: 10 }, [1994, 510]],
    [2001, { minimum: 50 }, [2001, 0]],
    [2021, { minimum: 3000 }, undefined],
  ])('captures %i so that the processor takes the card share, within %j', (amount, limits, amounts) => {
    const bench = started({ capture: 'manual' }, held, reported('authorized'));
    const { events, refusal } = bench.when(captureCheckout(checkoutId, amount, limits));
    expect(events[0]?.amounts ?? refusal.code).toEqual(amounts ?? 'amount_too_small');
  });

  it('refuses a checkout whose cancellation came first', () => {
    const bench = new RuleBench();
    bench.when(cancelAttempt('chk_0', 'ref_0', { ...split, amount: 0, tenders: [] }, false));
    const late = bench.when(startCheckout(checkoutId, split));
    expect([late.sent(ReserveGifts), late.events.at(-1).type]).toEqual([[], 'CheckoutCanceled']);
  });

  it('refunds a checkout that was canceled while its gifts were being taken, and never calls it paid', () => {
    const bench = started({}, held, reported('captured'), cancel);
    expect([bench.when(saga.giftsCommitted(checkoutId)).sent(Notify), bench.view().paid]).toEqual([[], false]);
    expect(bench.when(undoCheckout(checkoutId)).sent(RefundPayment)[0].amount).toBe(3002);
    bench.when(refundReported({ refundId: 'ref_undo', outcome: 'succeeded' }));
    bench.when(giftRefundSettled('ref_undo'));
    expect(bench.view()).toMatchObject({ status: 'canceled', amountRefunded: 5003 });
  });

  it('lets a till undo a paid checkout for a day only', () => {
    const bench = started({}, ...paidInFull);
    bench.nowMs += 25 * 3600_000;
    expect(bench.when(cancelCheckout(checkoutId, 'ref_1', true)).refusal.refused).toBe('forbidden');
  });

  it('does nothing on an answer that repeats, whatever came in between', async () => {
    const answers = [
      ...paidInFull,
      ...['authorized', 'declined', 'voided'].map((status) => reported(status)),
      ...[saga.giftsPinned, saga.giftsLost, saga.giftsReleased, saga.expireAuthorization].map((rule) =>
        rule(checkoutId),
      ),
      captureCheckout(checkoutId, 3001, { minimum: 1 }),
      cancel,
    ];
    const histories = fc.array(fc.constantFrom(...answers.keys()), { maxLength: 30, size: 'max' });
    await fc.assert(
      fc.property(fc.constantFrom('automatic', 'manual'), histories, (capture, history) => {
        const bench = started({ capture });
        const sent = history.flatMap((index) =>
          bench.when(answers[index]).effects.filter(({ kind }) => kind === 'send'),
        );
        const names = sent.map(({ message, data }) => (message === Notify ? data.key : message.type));
        expect(names).toEqual([...new Set(names)]);
        if (bench.view().paid) expect(names).toEqual(expect.arrayContaining(['AuthorizePayment', 'CommitGifts']));
        if (bench.view().paid) expect(names).not.toContain('ReleaseGifts');
      }),
      { seed: 7, numRuns: 500 },
    );
  });
});

describe('a refund', () => {
  const statusOf = (bench, id) => refundStatusOf(bench.streams.get(Refunds, id));

  it('sets its share aside, so that one still running cannot be passed', () => {
    const bench = started({}, ...paidInFull, requestRefund('ref_1', checkoutId, { amount: 3001 }));
    expect(bench.when(requestRefund('ref_2', checkoutId, { amount: 2003 })).refusal.code).toBe(
      'refund_exceeds_captured',
    );
  });

  it('credits no gift card when the bank refuses the card leg, and can be tried again', () => {
    const request = { amount: 5003, reference: 'rma' };
    const bench = started({}, ...paidInFull, requestRefund('ref_1', checkoutId, request));
    expect(bench.when(refundReported({ refundId: 'ref_1', outcome: 'failed' })).sent(SettleGiftRefund)).toEqual([]);
    expect([statusOf(bench, 'ref_1'), bench.view().amountRefunded]).toEqual(['failed', 0]);
    expect(bench.when(requestRefund('ref_2', checkoutId, request)).refusal).toBeUndefined();
  });

  it.each([
    ['before', [1, 2, 3]],
    ['after', [1, 3, 2]],
  ])("owes the card's share again if it comes back %s the gift leg ends", (_when, sequence) => {
    const bench = started({}, ...paidInFull, requestRefund('ref_1', checkoutId, { amount: 5003 }));
    const answers = {
      1: refundReported({ refundId: 'ref_1', outcome: 'succeeded' }),
      2: refundReported({ refundId: 'ref_1', outcome: 'failed' }),
      3: giftRefundSettled('ref_1'),
    };
    for (const index of [...sequence, ...sequence]) bench.when(answers[index]);
    expect([statusOf(bench, 'ref_1'), bench.view().amountRefunded]).toEqual(['partially_failed', 2001]);
  });

  it('takes what passes the goods off the sold gift card before any money goes back', () => {
    const sold = [{ giftCardId: 'gc_new', amount: 4001, codeHash: 'n', last4: 'NNNN' }];
    const bench = started({ tenders: [card], sold }, ...paidInFull.slice(1));
    const first = bench.when(requestRefund('ref_1', checkoutId, { amount: 1500 }));
    expect([first.sent(ReclaimSoldGifts)[0]?.amount, first.sent(RefundPayment)]).toEqual([498, []]);
    bench.when(soldGiftsReclaimed({ refundId: 'ref_1', held: [498], available: 4001 }));
    const [freeing] = bench.when(refundReported({ refundId: 'ref_1', outcome: 'failed' })).sent(SettleGiftRefund);
    expect(freeing).toMatchObject({ shares: [], reclaim: [0] });
  });
});

describe("a till's sale whose online attempt is still running", () => {
  const sale = { ...split, tenders: [card], approvedAt: '2027-01-01T00:00:00.000Z' };

  it('is not posted when the attempt turns out charged', () => {
    const bench = started({ tenders: [card] });
    const verdicts = [playBackSale('chk_2', sale), reported('captured'), playBackSale('chk_3', sale)].map((step) =>
      bench.when(step),
    );
    expect([verdicts.flatMap(({ sent }) => sent(AuthorizePayment)), bench.view().paid]).toEqual([[], true]);
  });

  it('is posted once, when the attempt ends unpaid', () => {
    const bench = started({ tenders: [card] }, playBackSale('chk_2', sale));
    expect(bench.when(reported('declined')).sent(AuthorizePayment)).toMatchObject([
      { paymentId: 'pay_2', approvedByTill: {} },
    ]);
    expect(bench.when(playBackSale('chk_3', sale)).effects).toEqual([]);
  });

  it('does not wait for a challenge that nobody will answer', () => {
    const bench = started({ tenders: [card] }, playBackSale('chk_2', sale));
    expect(bench.when(reported('requires_action')).sent(ReversePayment)).toHaveLength(1);
  });

  it('cannot force more than the floor limit through', () => {
    const [asked] = new RuleBench().when(playBackSale('chk_2', { ...sale, amount: 9002 })).sent(AuthorizePayment);
    expect(asked.approvedByTill).toBeUndefined();
  });
});
