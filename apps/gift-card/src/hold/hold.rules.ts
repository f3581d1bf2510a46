import {
  GiftsCommitted,
  GiftsLost,
  GiftsPinned,
  GiftsRefused,
  GiftsReleased,
  GiftsReserved,
  type CommitGifts,
  type ReserveGifts,
} from '@holdfast/contracts';
import { defineAggregate, existing, send, type Command, type Effect, type Streams } from '@holdfast/rules';
import { activityLog, booked } from '../activity/activity.rules';
import { Cards, fundsOf, ifLive, issued, statusOf, type CardState } from '../card/card.rules';
import { ending, followRest, holding, shareOf, takings, type Share } from '../card/share.rules';
import { attempt, needsOf, THROTTLED, type Asker } from '../guess/guess.rules';
import { divide, type GiftFailure } from './division.rules';

/** The gift cards' part in one checkout, under the checkout's id. It is kept for good, so it is also the tombstone. */
export interface HoldState {
  readonly status: 'held' | 'expired' | 'committed' | 'released' | 'refused';
  /** One for each tender. */
  readonly shares: readonly Share[];
  /** Only while held and not pinned. */
  readonly expiresAt?: string;
  readonly taken?: readonly number[];
  readonly failure?: GiftFailure;
}

type HoldEvent =
  | { type: 'GiftValueHeld'; shares: readonly Share[]; expiresAt?: string }
  | ({ type: 'GiftHoldRefused' } & GiftFailure)
  | { type: 'GiftHoldPinned' }
  | { type: 'GiftValueTaken'; amounts: readonly number[] }
  | { type: 'GiftHoldExpired' }
  | { type: 'GiftHoldReleased' }
  /** Released while nothing was held. */
  | { type: 'GiftHoldClosed' };

function redemptions(checkoutId: string, shares: readonly Share[], taken: readonly number[]) {
  return { source: `${checkoutId}:gifts`, activities: takings(shares, taken, { type: 'redeemed' }) };
}

export const Holds = defineAggregate<HoldState, HoldEvent>({
  name: 'gift-hold',
  table: 'gift_holds',
  evolve(hold, event) {
    const shares = hold?.shares ?? [];
    switch (event.type) {
      case 'GiftValueHeld':
        return { status: 'held', shares: event.shares, expiresAt: event.expiresAt };
      case 'GiftHoldRefused': {
        const { type, ...failure } = event;
        return { status: 'refused', shares, failure };
      }
      case 'GiftHoldPinned':
        return { status: 'held', shares };
      case 'GiftValueTaken':
        return { status: 'committed', shares, taken: event.amounts };
      case 'GiftHoldExpired':
        return { status: 'expired', shares };
      case 'GiftHoldReleased':
      case 'GiftHoldClosed':
        return { status: 'released', shares };
    }
  },
  moves({ type }, { shares, taken }) {
    if (type === 'GiftValueHeld') return holding(shares);
    const isEnd = type === 'GiftValueTaken' || type === 'GiftHoldExpired' || type === 'GiftHoldReleased';
    return isEnd ? ending(shares, taken) : [];
  },
  // A pinned hold is due never, so this one index finds all that are open.
  columns: ({ status, expiresAt = 'infinity' }) => ({ expires_at: status === 'held' ? expiresAt : null }),
  projections: [activityLog((_event, { shares, taken = [] }, { streamId }) => redemptions(streamId, shares, taken))],
});

export type Reserve = NonNullable<typeof ReserveGifts.data>;
export type Commit = NonNullable<typeof CommitGifts.data>;

function reserved(streams: Streams, checkoutId: string, shares: readonly Share[]): Effect {
  const last4Of = (id: string) => existing(streams.get(Cards, id)).last4;
  return send(GiftsReserved, {
    checkoutId,
    shares: shares.map(({ giftCardId, amount }) => ({ giftCardId, amount, last4: last4Of(giftCardId) })),
  });
}

const TOO_LATE: GiftFailure = { code: 'gift_card_unusable', detail: 'The checkout ended before its hold was made.' };

export function reserveGifts(reserve: Reserve, caller: Omit<Asker, 'shopperId'>): Command {
  const { checkoutId, currency, tenders, expiresAt, shopperId } = reserve;
  const asker = { ...caller, shopperId };
  const refused = (failure: GiftFailure) => [
    Holds.append(checkoutId, { type: 'GiftHoldRefused', ...failure }),
    send(GiftsRefused, { checkoutId, ...failure }),
  ];
  return {
    needs: [Holds.byId(checkoutId), ...tenders.flatMap((tender) => needsOf(asker, tender))],
    decide(streams, nowMs) {
      const hold = streams.get(Holds, checkoutId);
      if (hold?.shares.length) return [reserved(streams, checkoutId, hold.shares)];
      if (hold) return [send(GiftsRefused, { checkoutId, ...(hold.failure ?? TOO_LATE) })];

      const cards: CardState[] = [];
      for (const [tender, presented] of tenders.entries()) {
        const result = attempt(streams, nowMs, asker, presented);
        if (result.outcome === 'throttled') {
          const { retryAfterSeconds } = result;
          return refused({ code: 'too_many_attempts', detail: THROTTLED, tender, retryAfterSeconds });
        }
        if (result.outcome === 'missed') {
          const detail = 'No gift card has that code, or its PIN is wrong.';
          return [...result.effects, ...refused({ code: 'gift_card_not_found', detail, tender })];
        }
        const { card } = result;
        const status = card.currency === currency ? statusOf(card, nowMs) : `in ${card.currency}`;
        if (status !== 'active')
          return refused({ code: 'gift_card_unusable', detail: `The gift card is ${status}.`, tender });
        cards.push(card);
      }

      const offers = cards.map(({ id }, index) => ({
        available: fundsOf(streams, id).available,
        exactly: tenders[index]!.amount,
      }));
      const amounts = divide(reserve.amount, offers, reserve.card);
      if (!Array.isArray(amounts)) return refused(amounts);
      const shares = cards.map((card, index) => shareOf(card, amounts[index]!));
      return [
        Holds.append(checkoutId, { type: 'GiftValueHeld', shares, expiresAt }),
        reserved(streams, checkoutId, shares),
      ];
    },
  };
}

/** Whether value that an expired hold gave up is still there, on cards that may still pay. */
function canHoldAgain(streams: Streams, shares: readonly Share[], nowMs: number): boolean {
  return shares.every(({ giftCardId, amount }) => {
    if (amount === 0) return true;
    const card = ifLive(streams, streams.get(Cards, giftCardId));
    return card && statusOf(card, nowMs) === 'active' && fundsOf(streams, giftCardId).available >= amount;
  });
}

/** The loss is final, even if the value comes back before a repeat. */
function lost(checkoutId: string, hold: HoldState | undefined): Effect[] {
  const isOver = hold?.status === 'released' || hold?.status === 'refused';
  const answer = send(GiftsLost, { checkoutId });
  return isOver ? [answer] : [Holds.append(checkoutId, { type: 'GiftHoldClosed' }), answer];
}

function onHold(
  checkoutId: string,
  decide: (hold: HoldState | undefined, streams: Streams, nowMs: number) => Effect[],
): Command {
  return {
    needs: [Holds.byId(checkoutId)],
    decide: (streams, nowMs) => decide(streams.get(Holds, checkoutId), streams, nowMs),
  };
}

export function pinGifts(checkoutId: string): Command {
  const answer = send(GiftsPinned, { checkoutId });
  return onHold(checkoutId, (hold, streams, nowMs) => {
    if (hold?.status === 'held' || hold?.status === 'committed')
      return hold.expiresAt ? [Holds.append(checkoutId, { type: 'GiftHoldPinned' }), answer] : [answer];
    if (hold?.status !== 'expired' || !canHoldAgain(streams, hold.shares, nowMs)) return lost(checkoutId, hold);
    return [Holds.append(checkoutId, { type: 'GiftValueHeld', shares: hold.shares }), answer];
  });
}

export function commitGifts({ checkoutId, currency, amounts, giftCardIds = [], sold = [] }: Commit): Command {
  const answer = send(GiftsCommitted, { checkoutId });
  const command = onHold(checkoutId, (hold, streams, nowMs) => {
    if (hold?.status === 'committed') return [answer];
    const isOpen = hold ? hold.status === 'held' || hold.status === 'expired' : amounts.length === 0;
    if (!isOpen) return lost(checkoutId, hold);
    let shares = hold?.shares ?? [];
    if (amounts.some((amount, index) => amount > (shares[index]?.amount ?? 0)))
      throw new RangeError(`${checkoutId} takes more than it held`);

    const effects: Effect[] = [];
    if (hold?.status === 'expired') {
      shares = shares.map((share, index) => ({ ...share, amount: amounts[index] ?? 0 }));
      if (!canHoldAgain(streams, shares, nowMs)) return lost(checkoutId, hold);
      effects.push(Holds.append(checkoutId, { type: 'GiftValueHeld', shares }));
    }
    const { source, activities } = redemptions(checkoutId, shares, amounts);
    return [
      ...effects,
      Holds.append(checkoutId, { type: 'GiftValueTaken', amounts }),
      ...booked(source, currency, activities),
      ...followRest(streams, shares, amounts),
      ...sold.flatMap(({ giftCardId, ...card }) =>
        issued(giftCardId, { ...card, currency, funding: 'purchased', checkoutId }, nowMs),
      ),
      answer,
    ];
  });
  return { ...command, needs: [Holds.byId(checkoutId), ...giftCardIds.map((id) => Cards.byId(id))] };
}

export function releaseGifts(checkoutId: string): Command {
  const answer = send(GiftsReleased, { checkoutId });
  return onHold(checkoutId, (hold, streams) => {
    if (hold?.status === 'committed') return [send(GiftsCommitted, { checkoutId })];
    if (hold?.status === 'released' || hold?.status === 'refused') return [answer];
    if (hold?.status !== 'held') return [Holds.append(checkoutId, { type: 'GiftHoldClosed' }), answer];
    return [Holds.append(checkoutId, { type: 'GiftHoldReleased' }), ...followRest(streams, hold.shares), answer];
  });
}

export function expireHold(checkoutId: string): Command {
  return onHold(checkoutId, (hold, streams, nowMs) => {
    if (!hold?.expiresAt || Date.parse(hold.expiresAt) > nowMs) return [];
    return [Holds.append(checkoutId, { type: 'GiftHoldExpired' }), ...followRest(streams, hold.shares)];
  });
}
