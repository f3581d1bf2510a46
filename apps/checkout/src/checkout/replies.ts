import type { Reply } from '@holdfast/event-store';
import { accepted, ok, problemDocument } from '@holdfast/http-api';
import { refuse, type Refusal } from '@holdfast/rules';
import { isUnpaidForGood, type CheckoutState } from './checkout.rules';
import { checkoutView } from './checkout.view';

/** The answer to a request for money: `success` once the tenders are taken or held, and 402 once they are all back. */
export function paymentReply(
  state: CheckoutState,
  success: number,
  open?: (sealed: string) => string,
): Reply | Refusal {
  const checkout = checkoutView(state, open);
  if (checkout.status === 'processing') return accepted(checkout);
  if (checkout.status === 'requires_action') return { ...accepted(checkout), isImmediate: true };
  if (!isUnpaidForGood(state)) return { status: success, body: checkout };
  const { code, detail, riskCheck, retryAfterSeconds } = state.failure!;
  if (code === 'too_many_attempts') return refuse('throttled', code, detail, { checkout, retryAfterSeconds });
  return { status: 402, body: problemDocument(402, code, detail, { riskCheck, checkout }) };
}

export function cancelReply(state: CheckoutState): Reply | Refusal {
  const checkout = checkoutView(state);
  if (isUnpaidForGood(state)) return ok(checkout);
  if (!checkout.paid) return accepted(checkout);
  return refuse('conflict', 'cancel_failed', 'The money could not be given back. Its refunds say why.', { checkout });
}
