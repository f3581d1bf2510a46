import { shortfallOf, type ChargeLimits } from '@holdfast/contracts';
import { fillInOrder, sumOf } from '@holdfast/money';
import {
  capturedOf,
  isCard,
  isExternal,
  isGift,
  totalOf,
  type CheckoutState,
  type Order,
  type Tender,
} from './checkout.rules';

/** The most that gift cards may pay, since they never pay for gift cards, and what that leaves for the bank card. */
export function giftLimitOf({ amount, tenders, sold }: Pick<Order, 'amount' | 'tenders' | 'sold'>) {
  const external = totalOf(tenders.filter((tender) => tender.type === 'external'));
  const giftLimit = tenders.some(isGift) ? amount - Math.max(totalOf(sold), external) : 0;
  return { giftLimit, cardBase: amount - external - giftLimit };
}

/** Pours an amount into the tenders, kind by kind, each up to its room. */
function pour(amount: number, tenders: readonly Tender[], rooms: readonly number[], kinds: readonly (typeof isGift)[]) {
  const places = kinds.flatMap((isKind) => tenders.flatMap((tender, index) => (isKind(tender) ? [index] : [])));
  const poured = fillInOrder(
    amount,
    places.map((index) => rooms[index]!),
  );
  return tenders.map((_tender, index) => poured[places.indexOf(index)] ?? 0);
}

/**
 * A capture takes gift value first, though not for the cards that it sells; then cash and the like; then the card. The
 * gift cards give less where the processor would not take the card's share. Undefined if even that does not help.
 */
export function captureShares(
  { tenders, sold }: CheckoutState,
  amount: number,
  limits: ChargeLimits,
): number[] | undefined {
  const rooms = tenders.map((tender) => tender.amount);
  const giftPart = sumOf(pour(amount - totalOf(sold), tenders, rooms, [isGift]));
  const card = tenders.findIndex(isCard);
  const shortfall = shortfallOf(pour(amount - giftPart, tenders, rooms, [isExternal, isCard])[card] ?? 0, limits);
  const gifts = pour(giftPart - shortfall, tenders, rooms, [isGift]);
  const others = pour(amount - giftPart + shortfall, tenders, rooms, [isExternal, isCard]);
  const shares = gifts.map((share, index) => share + others[index]!);
  return sumOf(shares) === amount ? shares : undefined;
}

export function refundableOf(tender: Tender): number {
  return capturedOf(tender) - (tender.refunded ?? 0) - (tender.refunding ?? 0);
}

/** A refund goes to gift cards first, then to the card. Cash comes last, so that a card payment is not turned into cash. */
export function refundShares({ tenders }: CheckoutState, amount: number): number[] {
  return pour(amount, tenders, tenders.map(refundableOf), [isGift, isCard, isExternal]);
}
