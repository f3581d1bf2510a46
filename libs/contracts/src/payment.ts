import { defineMessage } from './channels';
import type { PaymentTerms } from './merchant';

export const CAPTURE_MODES = ['automatic', 'manual'] as const;
export type CaptureMode = (typeof CAPTURE_MODES)[number];

/** How long an uncaptured authorization lasts, at most. */
export const AUTHORIZATION_LIFE_MS = 7 * 24 * 3600_000;

export type PaymentFailureCode =
  | 'insufficient_funds'
  | 'card_lost_or_stolen'
  | 'card_not_found'
  | 'card_declined'
  | 'risk_declined'
  | 'bank_unavailable'
  | 'amount_too_small'
  | 'authorization_expired'
  | 'canceled';

/** What the shopper's browser needs for a 3-D Secure step. */
export interface NextAction {
  readonly type: string;
  readonly paymentId: string;
  readonly url?: string;
  /** Shown as `clientSecret`, to the store only. */
  readonly sealedClientSecret?: string;
}

/** Charges a checkout's card. Each state that the checkout must act on comes back as PaymentReported. */
export const AuthorizePayment = defineMessage<{
  paymentId: string;
  checkoutId: string;
  amount: number;
  currency: string;
  token: string;
  capture: CaptureMode;
  terms: PaymentTerms;
  /** False where the sale must not be approved offline, as when it sells gift cards. */
  mayStandIn: boolean;
  /** A till has approved this sale already: queue its debit without checks, and report it captured and offline. */
  approvedByTill?: { approvedAt: string };
  reference?: string;
  location?: string;
  shopperId?: string;
}>('AuthorizePayment', 'gateway');

/** Reported `captured`, or `voided` if the authorization is gone. */
export const CapturePayment = defineMessage<{ paymentId: string; checkoutId: string; amount: number }>(
  'CapturePayment',
  'gateway',
);

/**
 * Undoes a payment at any stage: forestalls it for good, voids it, or reverses its capture. Reported `voided` or `declined`
 * once the bank keeps nothing, or once a reversal that it refused is booked as a liability.
 */
export const ReversePayment = defineMessage<{ paymentId: string; checkoutId: string }>('ReversePayment', 'gateway');

export interface PaymentReport {
  readonly paymentId: string;
  readonly checkoutId: string;
  /** A payment only moves down this list, so a report that arrives late can be told by its status. */
  readonly status: 'requires_action' | 'authorized' | 'captured' | 'declined' | 'voided';
  /** With `captured`: approved on local knowledge, and queued. */
  readonly offline?: boolean;
  readonly nextAction?: NextAction;
  /** With `authorized`, RFC 3339. The gateway voids the payment then, and reports that. */
  readonly captureBefore?: string;
  readonly failureCode?: PaymentFailureCode;
  /** A sentence for people; for `risk_declined` it names the check. */
  readonly failureDetail?: string;
  readonly riskCheck?: string;
}
export const PaymentReported = defineMessage<PaymentReport>('PaymentReported', 'checkout');

/** Answered by RefundReported. */
export const RefundPayment = defineMessage<{ paymentId: string; checkoutId: string; refundId: string; amount: number }>(
  'RefundPayment',
  'gateway',
);

/** `failed` is final. With some processors it can follow `succeeded`. */
export const RefundReported = defineMessage<{
  refundId: string;
  outcome: 'succeeded' | 'failed';
  failureCode?: string;
}>('RefundReported', 'checkout');
