import type { Failure } from '../processor/operation.rules';

interface StripeReason {
  readonly code?: string;
  readonly decline_code?: string;
}

const LOST_OR_STOLEN: Failure = { code: 'card_lost_or_stolen', detail: 'The card is reported lost or stolen.' };

const FAILURES: Readonly<Record<string, Failure>> = {
  insufficient_funds: { code: 'insufficient_funds', detail: 'The card has insufficient funds.' },
  lost_card: LOST_OR_STOLEN,
  stolen_card: LOST_OR_STOLEN,
  resource_missing: { code: 'card_not_found', detail: 'Stripe knows no such PaymentMethod.' },
  amount_too_small: { code: 'amount_too_small', detail: 'The amount is under the minimum that Stripe charges.' },
  payment_intent_authentication_failure: { code: 'card_declined', detail: 'The 3-D Secure step failed.' },
};

export const NOT_CONFIRMED: Failure = {
  code: 'bank_unavailable',
  detail: 'The payment was canceled at Stripe before it was completed. The card was not charged.',
};

export const KEY_REFUSED: Failure = {
  code: 'bank_unavailable',
  detail: "Stripe refused the store's secret key. The card was not charged.",
};

/** Stripe's own messages can quote a token or part of a key, so only its codes are passed on. */
export function failureOf({ code, decline_code }: StripeReason): Failure {
  const processorCode = decline_code || code || 'invalid_request';
  const declined: Failure = { code: 'card_declined', detail: `Stripe refused it (${processorCode}).` };
  return { ...(FAILURES[processorCode] ?? declined), processorCode };
}
