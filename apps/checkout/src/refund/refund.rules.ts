import { defineAggregate, existing } from '@holdfast/rules';
import { isCard, isGift, totalOf, type Tender } from '../checkout/checkout.rules';

export const REFUND_STATUSES = ['pending', 'succeeded', 'failed', 'partially_failed'] as const;

export interface RefundOrder {
  readonly checkoutId: string;
  readonly amount: number;
  readonly currency: string;
  /** One for each of the checkout's tenders. */
  readonly shares: readonly Pick<Tender, 'type' | 'amount'>[];
  /** How much of the amount is first taken off the gift cards that the checkout sold. */
  readonly reclaim: number;
  readonly reference?: string;
  readonly reason?: string;
}

const ROUTE = ['reclaiming', 'refundingCard', 'settlingGifts', 'finishing'] as const;

export interface RefundState extends RefundOrder {
  readonly id: string;
  readonly step: (typeof ROUTE)[number] | 'ended';
  /** On each sold card, for `reclaim`. */
  readonly held?: readonly number[];
  /** What the sold cards still had, where that was too little. */
  readonly available?: number;
  /** A leg was refused, so nothing is refunded. */
  readonly failureCode?: string;
  /** The card's leg failed after it had succeeded; the other legs stand. */
  readonly isCardReturned?: boolean;
  readonly createdAt: string;
  readonly createdBy?: string;
}

export type RefundEvent =
  | ({ type: 'RefundRequested' } & RefundOrder)
  | { type: 'SoldGiftsHeld'; held: readonly number[] }
  | { type: 'SoldGiftsSpent'; available: number }
  | { type: 'CardRefunded' }
  | { type: 'CardRefundRefused'; code: string }
  | { type: 'CardRefundReturned' }
  | { type: 'RefundSucceeded' }
  | { type: 'RefundFailed' };

export function shareOf({ shares }: RefundOrder, isKind: typeof isCard): number {
  return totalOf(shares.filter(isKind));
}

export function refundStatusOf(refund: RefundState): (typeof REFUND_STATUSES)[number] {
  if (refund.step !== 'ended') return 'pending';
  if (refund.failureCode) return 'failed';
  if (!refund.isCardReturned) return 'succeeded';
  return shareOf(refund, isCard) < refund.amount ? 'partially_failed' : 'failed';
}

export function refundClaimOf({ checkoutId, reference }: Pick<RefundOrder, 'checkoutId' | 'reference'>): string | null {
  return reference === undefined ? null : `${checkoutId} ${reference}`;
}

/** Moves to the first step, from `place` on, that has anything to do. */
function along(refund: RefundState, place: number): RefundState {
  const hasWork = {
    reclaiming: refund.reclaim > 0,
    refundingCard: shareOf(refund, isCard) > 0,
    settlingGifts: refund.held !== undefined || (!refund.failureCode && shareOf(refund, isGift) > 0),
    finishing: true,
  };
  return { ...refund, step: ROUTE.find((step, index) => index >= place && hasWork[step])! };
}

export const Refunds = defineAggregate<RefundState, RefundEvent>({
  name: 'refund',
  table: 'refunds',
  evolve(state, event, { streamId: id, time, actor }) {
    if (event.type === 'RefundRequested') {
      const { type, ...order } = event;
      return along({ ...order, id, step: 'reclaiming', createdAt: time, createdBy: actor ?? undefined }, 0);
    }
    const refund = existing(state);
    switch (event.type) {
      case 'SoldGiftsHeld':
        return along({ ...refund, held: event.held }, 1);
      case 'SoldGiftsSpent':
        return { ...refund, step: 'finishing', failureCode: 'gift_card_spent', available: event.available };
      case 'CardRefunded':
        return along(refund, 2);
      case 'CardRefundRefused':
        return along({ ...refund, failureCode: event.code }, 2);
      case 'CardRefundReturned':
        return { ...refund, isCardReturned: true };
      case 'RefundSucceeded':
      case 'RefundFailed':
        return { ...refund, step: 'ended' };
    }
  },
  columns: (refund) => ({ checkout_id: refund.checkoutId, status: refundStatusOf(refund) }),
  lookups: (refund) => ({ claim: refundStatusOf(refund) === 'failed' ? null : refundClaimOf(refund) }),
  inFlight: ({ step }) => step !== 'ended',
  isAwaited: ({ step }) => step === 'ended',
});
