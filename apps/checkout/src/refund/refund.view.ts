import type { CheckoutRefund } from './refund.dto';
import { refundStatusOf, type RefundState } from './refund.rules';

export function refundView(refund: RefundState): CheckoutRefund {
  const { id, checkoutId, amount, currency, shares, reclaim, reference, reason, createdAt, createdBy } = refund;
  const failureCode = refund.isCardReturned ? 'refund_returned' : refund.failureCode;
  const cardFailure = refund.available === undefined ? failureCode : undefined;
  return {
    id,
    checkoutId,
    status: refundStatusOf(refund),
    amount,
    currency,
    tenders: shares.flatMap(({ type, amount }, index) =>
      amount > 0 ? [{ index, amount, failureCode: type === 'card' ? cardFailure : undefined }] : [],
    ),
    fromIssuedGiftCards: reclaim || undefined,
    reference,
    reason,
    failureCode,
    createdAt,
    createdBy,
  };
}
