import { defineMessage } from './channels';
import type { ChargeLimits } from './charge-limits';

export interface GiftTender {
  readonly codeHash: string;
  readonly pinHash?: string;
  /** Exactly this much, or fail. Without it the card gives what it has. */
  readonly amount?: number;
}

export interface GiftShare {
  readonly giftCardId: string;
  readonly amount: number;
}

/** A card that a checkout sells. It does not exist until the checkout's gifts are committed. */
export interface SoldGiftCard extends GiftShare {
  readonly codeHash: string;
  readonly last4: string;
}

export type GiftFailureCode =
  | 'gift_card_not_found'
  | 'gift_card_unusable'
  | 'insufficient_funds'
  | 'insufficient_tender'
  | 'amount_too_small'
  | 'too_many_attempts';

/** Holds value on all of a checkout's gift cards, or on none. Answered by GiftsReserved or GiftsRefused. */
export const ReserveGifts = defineMessage<{
  checkoutId: string;
  currency: string;
  /** The most that the gift cards may give together. */
  amount: number;
  tenders: readonly GiftTender[];
  /**
   * Absent without a bank card: the gift cards must then give all of `amount`. The bank card pays `base` plus what the
   * gift cards leave of `amount`, and that must come to a charge within the limits.
   */
  card?: { base: number } & ChargeLimits;
  /** The backstop, RFC 3339. */
  expiresAt: string;
  shopperId?: string;
}>('ReserveGifts', 'gift-card');

/** One share for each tender, in their order. */
export const GiftsReserved = defineMessage<{ checkoutId: string; shares: readonly (GiftShare & { last4: string })[] }>(
  'GiftsReserved',
  'checkout',
);

/** Final: nothing is held. `tender` is an index into the command's tenders. */
export const GiftsRefused = defineMessage<{
  checkoutId: string;
  code: GiftFailureCode;
  detail: string;
  tender?: number;
  retryAfterSeconds?: number;
}>('GiftsRefused', 'checkout');

/** Stops the hold from expiring, taking the value again if it has. Answered by GiftsPinned or GiftsLost. */
export const PinGifts = defineMessage<{ checkoutId: string }>('PinGifts', 'gift-card');
export const GiftsPinned = defineMessage<{ checkoutId: string }>('GiftsPinned', 'checkout');

/**
 * Takes `amounts` (one for each tender, at most what it holds), frees the rest and issues `sold`, all together. A checkout
 * that only sells cards has no hold, and sends no amounts. Answered by GiftsCommitted or GiftsLost.
 */
export const CommitGifts = defineMessage<{
  checkoutId: string;
  currency: string;
  amounts: readonly number[];
  /** The hold's cards. A hint for speed only: they are then read together with the hold. */
  giftCardIds?: readonly string[];
  sold?: readonly SoldGiftCard[];
}>('CommitGifts', 'gift-card');
export const GiftsCommitted = defineMessage<{ checkoutId: string }>('GiftsCommitted', 'checkout');

/** Final: the hold expired, and its value could not be taken again. Nothing is held or issued. */
export const GiftsLost = defineMessage<{ checkoutId: string }>('GiftsLost', 'checkout');

/** Frees the hold, or forestalls it for good. Answered by GiftsReleased, also when nothing was held. */
export const ReleaseGifts = defineMessage<{ checkoutId: string }>('ReleaseGifts', 'gift-card');
export const GiftsReleased = defineMessage<{ checkoutId: string }>('GiftsReleased', 'checkout');

/**
 * Before a purchase of gift cards is refunded: holds `amount` across these cards or their replacements, in order and each
 * up to its share, or holds nothing. Answered by SoldGiftsReclaimed, and ended by SettleGiftRefund.
 */
export const ReclaimSoldGifts = defineMessage<{
  refundId: string;
  checkoutId: string;
  amount: number;
  cards: readonly GiftShare[];
}>('ReclaimSoldGifts', 'gift-card');

/** `held` has one amount for each card, and is absent when no more than `available` was there. */
export const SoldGiftsReclaimed = defineMessage<{ refundId: string; held?: readonly number[]; available: number }>(
  'SoldGiftsReclaimed',
  'checkout',
);

/**
 * The gift cards' leg of a refund, which cannot be refused. It credits `shares`, takes `reclaim` (one amount for each card
 * of ReclaimSoldGifts) out of what that held, and frees the rest. Answered by GiftRefundSettled.
 */
export const SettleGiftRefund = defineMessage<{
  refundId: string;
  checkoutId: string;
  currency: string;
  shares: readonly GiftShare[];
  reclaim?: readonly number[];
}>('SettleGiftRefund', 'gift-card');
export const GiftRefundSettled = defineMessage<{ refundId: string }>('GiftRefundSettled', 'checkout');
