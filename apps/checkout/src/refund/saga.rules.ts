import {
  MoneyMoved,
  Notify,
  ReclaimSoldGifts,
  RefundPayment,
  SettleGiftRefund,
  type RefundReported,
  type SoldGiftsReclaimed,
} from '@holdfast/contracts';
import { existing, send, siblingId, type Command, type Effect, type EventFacts } from '@holdfast/rules';
import { Checkouts, isCard, isExternal, isGift, type CheckoutState } from '../checkout/checkout.rules';
import { advance } from '../checkout/saga.rules';
import { Refunds, shareOf, type RefundEvent, type RefundOrder, type RefundState } from './refund.rules';
import { refundView } from './refund.view';

// A refund's saga. Its shares are set aside in the checkout first, so that refunds together never pass what was captured.
// What can be refused runs next: taking value off sold gift cards, then the card's leg. The gift cards' leg runs last.

const negated = (amounts: readonly number[]) => amounts.map((amount) => 0 - amount);

export function beginRefund(id: string, checkout: CheckoutState, order: RefundOrder, nowMs: number): Effect[] {
  const event = { type: 'RefundRequested', ...order } as const;
  const refund = Refunds.evolve(undefined, event, { streamId: id, time: new Date(nowMs).toISOString() } as EventFacts);
  const refunding = order.shares.map(({ amount }) => amount);
  const setAside = { type: 'RefundSetAside', refundId: id, refunding, reclaiming: order.reclaim } as const;
  const next = Checkouts.evolve(checkout, setAside, {} as EventFacts);
  return [Refunds.append(id, event), Checkouts.append(checkout.id, setAside), ...enter(refund, next, nowMs)];
}

function record(refund: RefundState, checkout: CheckoutState, event: RefundEvent, nowMs: number): Effect[] {
  const next = Refunds.evolve(refund, event, {} as EventFacts);
  return [Refunds.append(refund.id, event), ...enter(next, checkout, nowMs)];
}

function enter(refund: RefundState, checkout: CheckoutState, nowMs: number): Effect[] {
  const { id: refundId, checkoutId, currency, shares, held, failureCode } = refund;
  switch (refund.step) {
    case 'reclaiming': {
      const cards = checkout.sold!.map(({ giftCardId, amount, reclaimed = 0 }) => ({
        giftCardId,
        amount: Math.max(0, amount - reclaimed),
      }));
      return [send(ReclaimSoldGifts, { refundId, checkoutId, amount: refund.reclaim, cards })];
    }
    case 'refundingCard': {
      const paymentId = siblingId('pay', checkoutId);
      return [send(RefundPayment, { paymentId, checkoutId, refundId, amount: shareOf(refund, isCard) })];
    }
    case 'settlingGifts': {
      const credits = shares.flatMap(({ type, amount }, index) =>
        isGift({ type }) && amount > 0 ? [{ giftCardId: checkout.tenders[index]!.giftCardId!, amount }] : [],
      );
      // After a refusal this only frees what was held on the sold cards.
      const leg = failureCode ? { shares: [], reclaim: held?.map(() => 0) } : { shares: credits, reclaim: held };
      return [send(SettleGiftRefund, { refundId, checkoutId, currency, ...leg })];
    }
    case 'finishing':
      return finish(refund, checkout, nowMs);
    case 'ended':
      return [];
  }
}

function finish(refund: RefundState, checkout: CheckoutState, nowMs: number): Effect[] {
  const { id: refundId, currency, shares, reclaim, held, failureCode, isCardReturned } = refund;
  const event = { type: failureCode ? 'RefundFailed' : 'RefundSucceeded' } as const;
  const amounts = shares.map(({ amount }) => amount);
  const freed = { refundId, refunding: negated(amounts), reclaiming: 0 - reclaim };
  const refunded = shares.map((share) => (isCardReturned && isCard(share) ? 0 : share.amount));
  const booking = failureCode
    ? ({ type: 'RefundGivenUp', ...freed } as const)
    : ({ type: 'RefundBooked', ...freed, refunded, reclaimed: held } as const);
  const effects = [Refunds.append(refundId, event), Checkouts.append(checkout.id, booking), notify(refund, event)];

  const external = failureCode ? 0 : shareOf(refund, isExternal);
  const movements = [{ kind: 'external_refunded', amount: external }] as const;
  if (external > 0) effects.push(send(MoneyMoved, { source: `${refundId}:external`, currency, movements }));
  if (checkout.undoId !== refundId) return effects;
  const isUndone = !failureCode && !isCardReturned;
  const verdict = isUndone
    ? ({ type: 'CheckoutCanceled', code: 'canceled' } as const)
    : ({ type: 'UndoFailed' } as const);
  return [...effects, ...advance(Checkouts.evolve(checkout, booking, {} as EventFacts), verdict, nowMs)];
}

function notify(refund: RefundState, event: RefundEvent): Effect {
  const data = refundView(Refunds.evolve(refund, event, {} as EventFacts));
  const type = data.status === 'succeeded' ? 'refund.succeeded' : 'refund.failed';
  return send(Notify, { type, key: `${refund.id}:${type}`, data });
}

function react(
  id: string,
  reaction: (refund: RefundState, checkout: CheckoutState, nowMs: number) => Effect[],
): Command {
  return {
    needs: [Refunds.byId(id)],
    decide(streams, nowMs) {
      const refund = streams.get(Refunds, id);
      if (!refund) throw new Error(`an answer came for ${id}, which is not known`);
      return reaction(refund, existing(streams.get(Checkouts, refund.checkoutId)), nowMs);
    },
  };
}

export function soldGiftsReclaimed({
  refundId,
  held,
  available,
}: NonNullable<typeof SoldGiftsReclaimed.data>): Command {
  const event: RefundEvent = held ? { type: 'SoldGiftsHeld', held } : { type: 'SoldGiftsSpent', available };
  return react(refundId, (refund, checkout, nowMs) =>
    refund.step === 'reclaiming' ? record(refund, checkout, event, nowMs) : [],
  );
}

export function refundReported(report: NonNullable<typeof RefundReported.data>): Command {
  const { refundId, outcome, failureCode: code = 'refund_refused' } = report;
  return react(refundId, (refund, checkout, nowMs) => {
    if (refund.step === 'refundingCard')
      return record(
        refund,
        checkout,
        outcome === 'failed' ? { type: 'CardRefundRefused', code } : { type: 'CardRefunded' },
        nowMs,
      );
    if (outcome === 'succeeded' || refund.failureCode || refund.isCardReturned) return [];

    // The processor took back a refund that had succeeded, so the card's share is owed again.
    const event = { type: 'CardRefundReturned' } as const;
    if (refund.step !== 'ended') return [Refunds.append(refundId, event)];
    const refunded = negated(refund.shares.map((share) => (isCard(share) ? share.amount : 0)));
    return [
      Refunds.append(refundId, event),
      Checkouts.append(checkout.id, { type: 'RefundGivenUp', refundId, refunded }),
      notify(refund, event),
    ];
  });
}

export function giftRefundSettled(refundId: string): Command {
  return react(refundId, (refund, checkout, nowMs) =>
    refund.step === 'settlingGifts' ? finish(refund, checkout, nowMs) : [],
  );
}
