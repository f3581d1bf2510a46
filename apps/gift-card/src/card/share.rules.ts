import type { Funding, GiftShare } from '@holdfast/contracts';
import { existing, type Effect, type Move, type Streams } from '@holdfast/rules';
import type { Activity } from '../activity/activity.rules';
import { Imports } from '../import/import.rules';
import { Cards, changed, currentCard, fundsOf, type CardChange, type CardState } from './card.rules';

/** Part of a card's value, with what is needed to move and book it without reading the card. */
export interface Share extends GiftShare {
  readonly funding: Funding;
  readonly importId?: string;
}

export function shareOf({ id, funding, importId }: CardState, amount: number): Share {
  return { giftCardId: id, amount, funding, importId };
}

export function holding(shares: readonly Share[]): Move[] {
  return shares.flatMap(({ giftCardId, amount, importId }) => {
    if (amount === 0) return [];
    const move = Cards.move(giftCardId, { available: -amount, held: amount });
    return importId ? [move, Imports.move(importId, { uses: 1 })] : [move];
  });
}

/** Ends the holds: what is `taken` of each leaves its card, and the rest can be spent again. */
export function ending(shares: readonly Share[], taken: readonly number[] = []): Move[] {
  return shares.flatMap(({ giftCardId, amount, importId }, index) => {
    if (amount === 0) return [];
    const move = Cards.move(giftCardId, { available: amount - (taken[index] ?? 0), held: -amount });
    return importId && !taken[index] ? [move, Imports.move(importId, { uses: -1 })] : [move];
  });
}

/** One activity for each share of which something was taken. */
export function takings(
  shares: readonly Share[],
  taken: readonly number[],
  details: Pick<Activity, 'type' | 'checkoutId' | 'refundId'>,
): Activity[] {
  return shares.flatMap(({ giftCardId, funding }, index) =>
    taken[index] ? [{ ...details, giftCardId, funding, amount: -taken[index] }] : [],
  );
}

/**
 * Goes after the event that ends the holds. A card may have been replaced or have expired while value was held on it:
 * what comes free then follows the rest, to the new card or to breakage.
 */
export function followRest(streams: Streams, shares: readonly Share[], taken: readonly number[] = []): Effect[] {
  const changes = new Map<string, CardChange[]>();
  const add = (id: string, event: CardChange) => changes.set(id, [...(changes.get(id) ?? []), event]);
  const funds = (id: string) => {
    let { available, held } = fundsOf(streams, id);
    shares.forEach(({ giftCardId, amount }, index) => {
      if (giftCardId === id) [available, held] = [available + amount - (taken[index] ?? 0), held - amount];
    });
    return { available, held };
  };

  shares.forEach(({ giftCardId: from, amount: held }, index) => {
    const amount = held - (taken[index] ?? 0);
    if (amount === 0) return;
    const { id: to, isExpired } = currentCard(streams, from);
    if (to !== from) {
      add(from, { type: 'GiftValueForwarded', to, amount });
      add(to, { type: 'GiftValueReceived', from, amount });
    }
    if (isExpired) add(to, { type: 'GiftCardExpired', amount });
  });
  // Replaced cards only give and the others first receive, so the order of cards does not matter.
  return [...changes].flatMap(([id, events]) => changed(existing(streams.get(Cards, id)), funds(id), ...events));
}
