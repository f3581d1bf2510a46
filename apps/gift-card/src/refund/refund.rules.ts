import {
  GiftRefundSettled,
  SoldGiftsReclaimed,
  type GiftShare,
  type ReclaimSoldGifts,
  type SettleGiftRefund,
} from '@holdfast/contracts';
import { fillInOrder, sumOf } from '@holdfast/money';
import { defineAggregate, send, type Command, type Effect, type Streams } from '@holdfast/rules';
import { activityLog, booked, type Activity } from '../activity/activity.rules';
import { Cards, changed, currentCard, fundsOf, statusOf, type CardChange } from '../card/card.rules';
import { ending, followRest, holding, shareOf, takings, type Share } from '../card/share.rules';

/** How long an expired card lives again, once a refund has put value on it. */
export const REOPENED_FOR_MS = 365 * 86_400_000;

/** The gift cards' part in one refund, under the refund's id. */
export interface RefundState {
  readonly status: 'held' | 'short' | 'settled';
  readonly checkoutId: string;
  /** Held on the cards that the checkout sold, until the refund is settled. */
  readonly shares: readonly Share[];
  /** What those cards had of their price. */
  readonly available: number;
}

interface Settlement {
  readonly checkoutId: string;
  readonly credits: readonly Share[];
  readonly reclaimed: readonly number[];
}

type RefundEvent =
  | { type: 'SoldGiftValueHeld'; checkoutId: string; shares: readonly Share[]; available: number }
  | { type: 'SoldGiftValueSpent'; checkoutId: string; available: number }
  | ({ type: 'GiftValueRefunded' } & Settlement);

function settlementActivity(refundId: string, shares: readonly Share[], settlement?: Settlement) {
  const { checkoutId, credits = [], reclaimed = [] } = settlement ?? {};
  const activities: Activity[] = [
    ...credits.map(({ importId, ...credit }) => ({ ...credit, type: 'refunded' as const, checkoutId, refundId })),
    ...takings(shares, reclaimed, { type: 'sale_refunded', checkoutId, refundId }),
  ];
  return { source: `${refundId}:gifts`, activities };
}

export const Refunds = defineAggregate<RefundState, RefundEvent>({
  name: 'gift-refund',
  table: 'gift_refunds',
  evolve(refund, event) {
    const { checkoutId } = event;
    if (event.type === 'GiftValueRefunded')
      return { shares: [], available: 0, ...refund, status: 'settled', checkoutId };
    const { available } = event;
    if (event.type === 'SoldGiftValueSpent') return { status: 'short', checkoutId, shares: [], available };
    return { status: 'held', checkoutId, shares: event.shares, available };
  },
  moves(event, { shares }) {
    if (event.type !== 'GiftValueRefunded') return holding(shares);
    const credits = event.credits.map(({ giftCardId, amount }) => Cards.move(giftCardId, { available: amount }));
    return [...credits, ...ending(shares, event.reclaimed)];
  },
  columns: ({ status }) => ({ status }),
  projections: [
    activityLog((event, { shares }, { streamId }) =>
      settlementActivity(streamId, shares, event.type === 'GiftValueRefunded' ? event : undefined),
    ),
  ],
});

export type Reclaim = NonNullable<typeof ReclaimSoldGifts.data>;
export type Settle = NonNullable<typeof SettleGiftRefund.data>;

export function reclaimSoldGifts({ refundId, checkoutId, amount, cards: sold }: Reclaim): Command {
  const answer = (shares: readonly Share[], available: number) =>
    send(SoldGiftsReclaimed, {
      refundId,
      held: shares.length > 0 ? shares.map((share) => share.amount) : undefined,
      available,
    });
  return {
    needs: [Refunds.byId(refundId), ...sold.map(({ giftCardId }) => Cards.byId(giftCardId))],
    decide(streams) {
      const refund = streams.get(Refunds, refundId);
      if (refund) return [answer(refund.shares, refund.available)];

      const cards = sold.map(({ giftCardId }) => currentCard(streams, giftCardId));
      const capacities = cards.map(({ id }, index) => Math.min(sold[index]!.amount, fundsOf(streams, id).available));
      const available = sumOf(capacities);
      if (available < amount)
        return [Refunds.append(refundId, { type: 'SoldGiftValueSpent', checkoutId, available }), answer([], available)];
      const shares = fillInOrder(amount, capacities).map((held, index) => shareOf(cards[index]!, held));
      return [
        Refunds.append(refundId, { type: 'SoldGiftValueHeld', checkoutId, shares, available }),
        answer(shares, available),
      ];
    },
  };
}

/** An expired card is reopened before it is credited. What it had when it expired is breakage all the same. */
function reopened(streams: Streams, { giftCardId }: GiftShare, nowMs: number): Effect[] {
  const card = currentCard(streams, giftCardId);
  if (statusOf(card, nowMs) !== 'expired') return [];
  const funds = fundsOf(streams, card.id);
  const overdue: CardChange[] = card.isExpired ? [] : [{ type: 'GiftCardExpired', amount: funds.available }];
  const expiresAt = new Date(nowMs + REOPENED_FOR_MS).toISOString();
  return changed(card, funds, ...overdue, { type: 'GiftCardExpiryChanged', expiresAt, reason: 'Reopened by a refund' });
}

export function settleRefund({ refundId, checkoutId, currency, shares: paid, reclaim = [] }: Settle): Command {
  const answer = send(GiftRefundSettled, { refundId });
  return {
    needs: [Refunds.byId(refundId), ...paid.map(({ giftCardId }) => Cards.byId(giftCardId))],
    decide(streams, nowMs) {
      const refund = streams.get(Refunds, refundId);
      if (refund?.status === 'settled') return [answer];
      const held = refund?.shares ?? [];
      if (reclaim.some((amount, index) => amount > (held[index]?.amount ?? 0)))
        throw new RangeError(`${refundId} reclaims more than it held`);

      const credits = paid
        .filter(({ amount }) => amount > 0)
        .map(({ giftCardId, amount }) => shareOf(currentCard(streams, giftCardId), amount));
      const settlement = { checkoutId, credits, reclaimed: reclaim };
      const { source, activities } = settlementActivity(refundId, held, settlement);
      return [
        ...credits.flatMap((credit) => reopened(streams, credit, nowMs)),
        Refunds.append(refundId, { type: 'GiftValueRefunded', ...settlement }),
        ...booked(source, currency, activities),
        ...followRest(streams, held, reclaim),
        answer,
      ];
    },
  };
}
