import type { ChargeLimits } from '@holdfast/contracts';
import {
  invalidField,
  isRefusal,
  notFound,
  refuse,
  unschedule,
  type Command,
  type Decision,
  type Refusal,
  type Streams,
} from '@holdfast/rules';
import { Carts, priceOfCart } from '../cart/cart.rules';
import {
  CANCELED,
  Checkouts,
  isCard,
  isGift,
  isUnpaidForGood,
  statusOf,
  totalOf,
  type CheckoutState,
  type Failure,
  type Order,
} from './checkout.rules';
import { abandon, advance, begin, ExpireAuthorization } from './saga.rules';
import { captureShares, giftLimitOf } from './shares.rules';
import { takenBy } from './taken.rules';

/** With a cart, the amount may be left to it. */
export type OrderRequest = Omit<Order, 'amount'> & { readonly amount?: number; readonly attemptHash: string };

/** A till may not refund, but must be able to undo a sale whose answer it missed, even across an outage. */
const TILL_UNDO_MS = 24 * 3600_000;

const NOT_COVERED: Failure = { code: 'insufficient_tender', detail: 'The tenders do not cover the total.' };

export function claimRefusal(streams: Streams, { claimHash }: Pick<Order, 'claimHash'>): Refusal | undefined {
  const holder = claimHash && streams.find(Checkouts, 'claim_hash', claimHash);
  return holder ? takenBy('reference', holder.id, holder.step === 'completed') : undefined;
}

function tenderRefusal(order: Order): Refusal | undefined {
  const { amount, tenders, sold } = order;
  const { giftLimit, cardBase } = giftLimitOf(order);
  const offered = (type: string) =>
    totalOf(tenders.filter((tender) => tender.type !== 'card').filter((tender) => tender.type === type));
  if (totalOf(sold) > amount)
    return invalidField('issueGiftCards', `must not add up to more than the total of ${amount}`);
  if (offered('external') + offered('gift_card') > amount)
    return invalidField('tenders', `must not have amounts that add up to more than the total of ${amount}`);
  if (offered('gift_card') > giftLimit || (cardBase > 0 && tenders.some(isGift) && !tenders.some(isCard)))
    return invalidField('tenders', 'must pay for issueGiftCards with a card or an external tender, not a gift card');
  return undefined;
}

/** The key has no idempotency record, yet a checkout holds it. */
function startUnderUsedKey(id: string, request: OrderRequest, holder: CheckoutState, nowMs: number): Decision {
  if (holder.approvedAt) return takenBy('attempt', holder.id, holder.step === 'completed');
  if (holder.tenders.length > 0)
    return refuse('unprocessable', 'idempotency_key_reused', `This Idempotency-Key was used for ${holder.id}.`);
  const { attemptHash, claimHash, cartId, cartVersion, amount = 0, ...order } = request;
  return begin(id, { ...order, amount }, nowMs, CANCELED);
}

export function startCheckout(id: string, request: OrderRequest): Command {
  const { attemptHash, claimHash, cartId, cartVersion } = request;
  const needs = [Checkouts.fresh(id), Checkouts.claim('attempt_hash', attemptHash)];
  if (claimHash) needs.push(Checkouts.claim('claim_hash', claimHash));
  if (cartId) needs.push(Carts.byId(cartId));
  return {
    needs,
    decide(streams, nowMs) {
      const holder = streams.find(Checkouts, 'attempt_hash', attemptHash);
      if (holder) return startUnderUsedKey(id, request, holder, nowMs);
      const amount = cartId ? priceOfCart(streams.get(Carts, cartId), cartVersion, request.amount) : request.amount!;
      if (isRefusal(amount)) return amount;
      const order = { ...request, amount };
      const refusal = tenderRefusal(order) ?? claimRefusal(streams, order);
      if (refusal) return refusal;
      const isShort = !order.tenders.some(isCard) && giftLimitOf(order).cardBase > 0;
      return begin(id, order, nowMs, isShort ? NOT_COVERED : undefined);
    },
  };
}

function onCheckout(id: string, decide: (checkout: CheckoutState, nowMs: number) => Decision): Command {
  return {
    needs: [Checkouts.byId(id)],
    decide(streams, nowMs) {
      const checkout = streams.get(Checkouts, id);
      return checkout ? decide(checkout, nowMs) : notFound('checkout');
    },
  };
}

const ALREADY_CAPTURED = refuse(
  'conflict',
  'already_captured',
  'The checkout has been captured, or is being captured.',
);

function isCaptureUnderWay({ tenders, failure }: CheckoutState): boolean {
  return !failure && tenders.some(({ captured }) => captured !== undefined);
}

export function captureCheckout(id: string, wanted: number | undefined, limits: ChargeLimits): Command {
  return onCheckout(id, (checkout, nowMs) => {
    if (checkout.step === 'completed' || isCaptureUnderWay(checkout)) return ALREADY_CAPTURED;
    if (checkout.step !== 'authorized')
      return refuse(
        'conflict',
        'not_authorized',
        `Only an authorized checkout can be captured; this one is ${statusOf(checkout)}.`,
      );
    if (Date.parse(checkout.captureBefore!) <= nowMs)
      return refuse('conflict', 'authorization_expired', `The authorization expired at ${checkout.captureBefore}.`);
    const amount = wanted ?? checkout.amount;
    if (amount > checkout.amount)
      return refuse('conflict', 'capture_exceeds_authorized', `At most ${checkout.amount} can be captured.`);
    if (amount < totalOf(checkout.sold))
      return invalidField('amount', `must cover the ${totalOf(checkout.sold)} of gift cards that the checkout sells`);
    const amounts = captureShares(checkout, amount, limits);
    if (!amounts)
      return refuse('conflict', 'amount_too_small', "The processor would not take the card's share of that amount.");
    return [unschedule(ExpireAuthorization, id), ...advance(checkout, { type: 'CaptureRequested', amounts }, nowMs)];
  });
}

/** Once the money is being taken, the way back is a refund of all of it, under `refundId`. */
function cancel(checkout: CheckoutState, refundId: string, isTill: boolean, nowMs: number): Decision {
  if (checkout.failure || checkout.undoId) return [];
  if (isCaptureUnderWay(checkout)) return ALREADY_CAPTURED;
  if (isTill && checkout.wasPaid && nowMs - Date.parse(checkout.createdAt) > TILL_UNDO_MS)
    return refuse('forbidden', 'forbidden', 'A till may undo a paid checkout for a day. After that it takes a refund.');
  if (checkout.tenders.some(({ refunding }) => refunding))
    return refuse('conflict', 'refund_in_progress', 'A refund of this checkout is still running.');
  if (checkout.step === 'committing' || checkout.step === 'completed')
    return advance(checkout, { type: 'UndoRequested', refundId }, nowMs);
  return abandon(checkout, CANCELED, 'reversing', nowMs);
}

export function cancelCheckout(id: string, refundId: string, isTill: boolean): Command {
  return onCheckout(id, (checkout, nowMs) => cancel(checkout, refundId, isTill, nowMs));
}

/** The checkout made with a key; or, if that ended unpaid and a till approved the sale, the checkout that posts it. */
export function outcomeOfAttempt(streams: Streams, attemptHash: string): CheckoutState | undefined {
  const attempt = streams.find(Checkouts, 'attempt_hash', attemptHash);
  return (attempt?.tillSale && isUnpaidForGood(attempt) && streams.get(Checkouts, attempt.tillSale.id)) || attempt;
}

/** A key that no checkout has used is taken by an empty, canceled one, which refuses the latecomer for good. */
export function cancelAttempt(
  id: string,
  refundId: string,
  tombstone: Order & { attemptHash: string },
  isTill: boolean,
): Command {
  return {
    needs: [Checkouts.fresh(id), Checkouts.by('attempt_hash', tombstone.attemptHash)],
    decide(streams, nowMs) {
      const checkout = outcomeOfAttempt(streams, tombstone.attemptHash);
      return checkout ? cancel(checkout, refundId, isTill, nowMs) : begin(id, tombstone, nowMs, CANCELED);
    },
  };
}
