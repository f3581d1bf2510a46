import { defineCall, defineMessage, defineQuery } from './channels';
import type { ProcessorChoice } from './merchant';

export interface Charge {
  readonly token: string;
  readonly amount: number;
  readonly currency: string;
}

export type BankOperation =
  /** Asks only whether the bank answers. It stores nothing, and is approved. */
  | { readonly type: 'ping' }
  /** Refused after `deadline` (RFC 3339). With `capture`, held and captured at once. */
  | ({ readonly type: 'authorize'; readonly capture: boolean; readonly deadline: string } & Charge)
  /** Carries the key of an `authorize`, and gives its answer as it stands. A key never seen is closed: `never_seen`. */
  | { readonly type: 'inquire' }
  /** Takes `amount` of the hold, and frees the rest. */
  | { readonly type: 'capture'; readonly amount: number }
  /** Frees a hold, ends an open challenge or gives a whole capture back. */
  | { readonly type: 'void' }
  | { readonly type: 'refund'; readonly refundId: string; readonly amount: number }
  /** A debit that was approved offline, posted even past the card's limit. Refused after `deadline`. */
  | ({ readonly type: 'post'; readonly approvedAt: string; readonly deadline: string } & Charge);

export interface BankRequest {
  /** Derived from the payment and the operation. The bank looks it up before anything else. */
  readonly key: string;
  readonly bankId: string;
  /** The store, whose settlement account gets the money. */
  readonly merchantId: string;
  readonly paymentId: string;
  readonly operation: BankOperation;
}

export type BankDeclineCode =
  | 'insufficient_funds'
  | 'card_lost_or_stolen'
  | 'card_not_found'
  | 'card_declined'
  | 'challenge_failed'
  | 'never_seen'
  | 'too_late'
  | 'authorization_expired'
  | 'not_allowed';

export type BankAnswer =
  | { readonly outcome: 'approved'; readonly captureBefore?: string }
  | { readonly outcome: 'declined'; readonly code: BankDeclineCode }
  /** The holder must pass a 3-D Secure step; ChallengeAnswered follows. */
  | { readonly outcome: 'challenge' };

export const AskBank = defineCall<BankRequest, BankAnswer>('bank', 'AskBank');

/** Time to inquire again. */
export const ChallengeAnswered = defineMessage<{ paymentId: string }>('ChallengeAnswered', 'gateway');

export const CardReported = defineMessage<{ bankId: string; token: string; reason: 'lost' | 'stolen' }>(
  'CardReported',
  'gateway',
);

export const BankExists = defineQuery<{ bankId: string }, boolean>('bank', 'bank-exists');

export interface FeedRow {
  readonly id?: string;
  /** Money in is positive. */
  readonly amount: number;
  readonly currency: string;
  /** The booking date, YYYY-MM-DD. */
  readonly date: string;
  readonly description: string;
  readonly pending: boolean;
  /** The rest is for settlement accounts. */
  readonly kind?: 'capture' | 'refund' | 'fee' | 'payout' | 'dispute';
  /** The payment's id for a capture and for its reversal, the refund's id for a refund, the payout's id for a payout. */
  readonly reference?: string;
  /** The payout that carried this row's money, once there is one. */
  readonly payoutId?: string;
}

/** Booking dates, both included. */
export interface FeedWindow {
  readonly from: string;
  readonly to: string;
  readonly cursor?: string;
  /** An earlier checkpoint. The source may then leave out rows that have not changed after it. */
  readonly since?: string;
}

/** `total` counts the rows of all pages where the source knows it, so that a list cut short can be told. The last page may give a `checkpoint`. */
export type FeedPage =
  | {
      readonly rows: readonly FeedRow[];
      readonly nextCursor: string | null;
      readonly total?: number;
      readonly checkpoint?: string;
    }
  | { readonly error: string; readonly isUnknownAccount?: boolean };

export const BankFeed = defineQuery<
  FeedWindow & { account: { cardId: string } | { bankId: string; merchantId: string } },
  FeedPage
>('bank', 'feed');

/** A store's settlement account, through its processor. */
export const SettlementFeed = defineQuery<
  FeedWindow & { storeId: string; currency: string; processor: ProcessorChoice },
  FeedPage
>('gateway', 'settlement-feed');
