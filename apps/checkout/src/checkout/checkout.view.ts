import { sumOf } from '@holdfast/money';
import { siblingId } from '@holdfast/rules';
import type { Checkout, CheckoutTender } from './checkout.dto';
import { capturedOf, statusOf, type CheckoutState, type Tender } from './checkout.rules';

function tenderView({ id, wasPaid, failure }: CheckoutState, tender: Tender, index: number): CheckoutTender {
  const { type, amount, giftCardId, last4, method, refunded = 0, offline = false } = tender;
  const isCard = type === 'card';
  return {
    type,
    giftCardId,
    last4,
    paymentId: isCard && amount > 0 ? siblingId('pay', id) : undefined,
    method,
    amount,
    amountCaptured: wasPaid ? capturedOf(tender) : 0,
    amountRefunded: refunded,
    offline: isCard ? offline : undefined,
    failureCode: failure?.tender === index ? failure.code : undefined,
  };
}

/** `open` decrypts what the shopper's browser needs; without it, that is left out. */
export function checkoutView(checkout: CheckoutState, open?: (sealed: string) => string): Checkout {
  const { id, amount, currency, capture, reference, location, shopperId, cartId, cartVersion, failure } = checkout;
  const status = statusOf(checkout);
  const tenders = checkout.tenders.map((tender, index) => tenderView(checkout, tender, index));
  const { sealedClientSecret: sealed, ...action } = checkout.nextAction ?? {};
  return {
    id,
    status,
    paid: status === 'completed',
    amount,
    currency,
    amountCaptured: sumOf(tenders.map(({ amountCaptured }) => amountCaptured)),
    amountRefunded: sumOf(tenders.map(({ amountRefunded }) => amountRefunded)),
    capture,
    reference,
    location,
    shopperId,
    cartId,
    cartVersion,
    tenders,
    issuedGiftCards:
      checkout.wasPaid || status === 'authorized'
        ? checkout.sold?.map(({ giftCardId: id, amount, last4 }) => ({ id, amount, last4 }))
        : undefined,
    nextAction: 'type' in action ? { ...action, clientSecret: sealed && open?.(sealed) } : undefined,
    captureBefore: status === 'authorized' ? checkout.captureBefore : undefined,
    failureCode: failure?.code,
    failureDetail: failure?.detail,
    riskCheck: failure?.riskCheck,
    approvedAt: checkout.approvedAt,
    traceId: checkout.traceId,
    createdAt: checkout.createdAt,
    createdBy: checkout.createdBy,
  };
}
