import { sumOf } from '@holdfast/money';
import { existing, invalidField, isRefusal, notFound, refuse, type Command, type Refusal } from '@holdfast/rules';
import { Checkouts, statusOf, totalOf, type CheckoutState } from '../checkout/checkout.rules';
import { advance } from '../checkout/saga.rules';
import { refundableOf, refundShares } from '../checkout/shares.rules';
import { refundClaimOf, Refunds, type RefundOrder } from './refund.rules';
import { beginRefund } from './saga.rules';

export interface RefundRequest {
  readonly amount: number;
  readonly reference?: string;
  readonly reason?: string;
  readonly tenders?: readonly { readonly index: number; readonly amount: number }[];
  readonly fromIssuedGiftCards?: number;
}

function exceeds(subject: string, refundable: number): Refusal {
  return refuse('conflict', 'refund_exceeds_captured', `Only ${refundable} of ${subject} is left to refund.`, {
    refundable,
  });
}

function leftToRefund({ tenders }: CheckoutState): number {
  return sumOf(tenders.map(refundableOf));
}

function sharesAsTold({ tenders }: CheckoutState, amount: number, told: NonNullable<RefundRequest['tenders']>) {
  if (totalOf(told) !== amount) return invalidField('tenders', `must add up to the amount of ${amount}`);
  const shares = tenders.map(() => 0);
  for (const [place, { index, amount }] of told.entries()) {
    const tender = tenders[index];
    if (!tender) return invalidField(`tenders[${place}].index`, `must be from 0 to ${tenders.length - 1}`);
    if (shares[index]) return invalidField(`tenders[${place}].index`, 'must not repeat');
    if (amount > refundableOf(tender)) return exceeds(`tender ${index}`, refundableOf(tender));
    shares[index] = amount;
  }
  return shares;
}

/** Goods are refunded first. Whatever goes beyond them is the price of sold gift cards, and must come off those. */
function reclaimOf(checkout: CheckoutState, { amount, fromIssuedGiftCards }: RefundRequest): number | Refusal {
  const { sold = [], reclaiming = 0 } = checkout;
  const soldLeft = sumOf(sold.map(({ amount, reclaimed = 0 }) => amount - reclaimed)) - reclaiming;
  const goodsLeft = leftToRefund(checkout) - soldLeft;
  const reclaim = fromIssuedGiftCards ?? Math.max(0, amount - goodsLeft);
  if (reclaim > amount) return invalidField('fromIssuedGiftCards', 'must not be more than the amount');
  if (reclaim > soldLeft) return exceeds('the issued gift cards', soldLeft);
  return amount - reclaim > goodsLeft ? exceeds('the goods', goodsLeft) : reclaim;
}

function orderOf(checkout: CheckoutState, request: RefundRequest): RefundOrder | Refusal {
  const { amount, reference, reason, tenders: told } = request;
  if (amount > leftToRefund(checkout)) return exceeds('this checkout', leftToRefund(checkout));
  const amounts = told ? sharesAsTold(checkout, amount, told) : refundShares(checkout, amount);
  if (isRefusal(amounts)) return amounts;
  const reclaim = reclaimOf(checkout, request);
  if (isRefusal(reclaim)) return reclaim;
  const shares = checkout.tenders.map(({ type }, index) => ({ type, amount: amounts[index]! }));
  return { checkoutId: checkout.id, amount, currency: checkout.currency, shares, reclaim, reference, reason };
}

export function requestRefund(id: string, checkoutId: string, request: RefundRequest): Command {
  const claim = refundClaimOf({ checkoutId, reference: request.reference });
  return {
    needs: [Refunds.fresh(id), Checkouts.byId(checkoutId), ...(claim ? [Refunds.by('claim', claim)] : [])],
    decide(streams, nowMs) {
      const checkout = streams.get(Checkouts, checkoutId);
      if (!checkout) return notFound('checkout');
      const earlier = claim && streams.find(Refunds, 'claim', claim);
      if (earlier)
        return refuse('conflict', 'already_refunded', `This reference belongs to ${earlier.id}.`, {
          refundId: earlier.id,
        });
      // A canceled checkout is owed money again if the refund that undid it came back.
      if (!checkout.wasPaid || checkout.step === 'undoing')
        return refuse(
          'conflict',
          'not_captured',
          `Only a paid checkout can be refunded; this one is ${statusOf(checkout)}.`,
        );
      const order = orderOf(checkout, request);
      return isRefusal(order) ? order : beginRefund(id, checkout, order, nowMs);
    },
  };
}

/** Refunds all that is left of a checkout that was canceled too late to be stopped. */
export function undoCheckout(checkoutId: string): Command {
  return {
    needs: [Checkouts.byId(checkoutId)],
    decide(streams, nowMs) {
      const checkout = existing(streams.get(Checkouts, checkoutId));
      if (checkout.step !== 'undoing' || streams.get(Refunds, checkout.undoId!)) return [];
      const amount = leftToRefund(checkout);
      if (amount === 0) return advance(checkout, { type: 'CheckoutCanceled', code: 'canceled' }, nowMs);
      const order = orderOf(checkout, { amount, reason: 'The checkout was canceled.' });
      return isRefusal(order) ? order : beginRefund(checkout.undoId!, checkout, order, nowMs);
    },
  };
}
