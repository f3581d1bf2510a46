import {
  AUTHORIZATION_LIFE_MS,
  AuthorizePayment,
  CapturePayment,
  chargeLimitsOf,
  CommitGifts,
  MoneyMoved,
  Notify,
  PinGifts,
  ReleaseGifts,
  ReserveGifts,
  ReversePayment,
  type GiftsRefused,
  type GiftsReserved,
  type PaymentReport,
  type WebhookType,
} from '@holdfast/contracts';
import { sumOf } from '@holdfast/money';
import {
  defineJob,
  schedule,
  send,
  siblingId,
  unschedule,
  type Command,
  type Effect,
  type EventFacts,
} from '@holdfast/rules';
import { Carts } from '../cart/cart.rules';
import {
  CANCELED,
  capturedOf,
  cardAmountOf,
  Checkouts,
  isCard,
  isExternal,
  isGift,
  type CheckoutEvent,
  type CheckoutState,
  type Failure,
  type Order,
  type Step,
} from './checkout.rules';
import { checkoutView } from './checkout.view';
import { giftLimitOf } from './shares.rules';

// The saga. Entering a step sends one command, in the commit that records the step; its answer moves the saga on. So the
// windows for a crash are the steps themselves, and an answer that comes twice or late finds another step and does nothing.

const HOLD_LIFE_MS = 30 * 60_000;

export const ExpireAuthorization = defineJob<null>('ExpireAuthorization');
export const UndoCheckout = defineJob<null>('UndoCheckout');

const EXPIRED: Failure = { code: 'authorization_expired', detail: 'It was not captured in time.' };
const GIFTS_LOST: Failure = {
  code: 'gift_card_unusable',
  detail: 'The hold on the gift cards expired, and their value is no longer there.',
};

const timeOf = (ms: number) => new Date(ms).toISOString();

/** Records an event, and does what the step that it leads to calls for. */
export function advance(checkout: CheckoutState, event: CheckoutEvent, nowMs: number): Effect[] {
  const next = Checkouts.evolve(checkout, event, {} as EventFacts);
  return [Checkouts.append(checkout.id, event), ...(next.step === checkout.step ? [] : enter(next, nowMs))];
}

/** With a failure, the checkout ends at once, and no other service hears of it. */
export function begin(id: string, order: Order, nowMs: number, failure?: Failure): Effect[] {
  const event = { type: 'CheckoutStarted', ...order } as const;
  const checkout = Checkouts.evolve(undefined, event, { streamId: id, time: timeOf(nowMs) } as EventFacts);
  return [
    Checkouts.append(id, event),
    ...(order.cartId ? [Carts.append(order.cartId, { type: 'CartLocked', checkoutId: id })] : []),
    ...(failure ? abandon(checkout, failure, 'returned', nowMs) : enter(checkout, nowMs)),
  ];
}

export function abandon(
  checkout: CheckoutState,
  failure: Failure,
  from: 'reversing' | 'releasing' | 'returned',
  nowMs: number,
): Effect[] {
  return advance(checkout, { type: 'CheckoutAbandoned', failure, from }, nowMs);
}

function enter(checkout: CheckoutState, nowMs: number): Effect[] {
  const { id: checkoutId, currency, tenders, sold, captureBefore } = checkout;
  const paymentId = siblingId('pay', checkoutId);
  switch (checkout.step) {
    case 'reserving':
      return [reserveGifts(checkout, nowMs)];
    case 'charging':
      return [authorizePayment(checkout, paymentId)];
    case 'challenged':
      return [];
    case 'held': {
      const until = captureBefore ?? timeOf(nowMs + AUTHORIZATION_LIFE_MS);
      return advance(checkout, { type: 'CheckoutAuthorized', captureBefore: until }, nowMs);
    }
    case 'authorized':
      return [
        schedule(ExpireAuthorization, checkoutId, null, Date.parse(captureBefore!)),
        notify(checkout, 'checkout.authorized'),
      ];
    case 'pinning':
      return [send(PinGifts, { checkoutId })];
    case 'capturing': {
      const amount = capturedOf(tenders.find(isCard)!);
      return [
        amount > 0
          ? send(CapturePayment, { paymentId, checkoutId, amount })
          : send(ReversePayment, { paymentId, checkoutId }),
      ];
    }
    case 'committing': {
      const gifts = tenders.filter(isGift);
      const giftCardIds = gifts.flatMap(({ giftCardId }) => giftCardId ?? []);
      return [send(CommitGifts, { checkoutId, currency, amounts: gifts.map(capturedOf), giftCardIds, sold })];
    }
    case 'taken':
      return complete(checkout, nowMs);
    case 'completed':
      return [notify(checkout, 'checkout.completed')];
    case 'undoing':
      return [schedule(UndoCheckout, checkoutId, null)];
    case 'reversing':
      return [send(ReversePayment, { paymentId, checkoutId })];
    case 'releasing':
      return [send(ReleaseGifts, { checkoutId })];
    case 'returned':
      return conclude(checkout, nowMs);
    case 'failed':
    case 'canceled':
      return closeUnpaid(checkout, nowMs);
  }
}

function reserveGifts(checkout: CheckoutState, nowMs: number): Effect {
  const { id: checkoutId, amount, currency, capture, sold, shopperId } = checkout;
  const { tenders, terms } = checkout.offer!;
  const { giftLimit, cardBase } = giftLimitOf({ amount, tenders, sold });
  return send(ReserveGifts, {
    checkoutId,
    currency,
    amount: giftLimit,
    tenders: tenders.flatMap((tender) =>
      tender.type === 'gift_card'
        ? [{ codeHash: tender.codeHash, pinHash: tender.pinHash, amount: tender.amount }]
        : [],
    ),
    card: tenders.some(isCard) ? { base: cardBase, ...chargeLimitsOf(terms.processor, currency) } : undefined,
    expiresAt: timeOf(nowMs + HOLD_LIFE_MS + (capture === 'manual' ? AUTHORIZATION_LIFE_MS : 0)),
    shopperId,
  });
}

function authorizePayment(checkout: CheckoutState, paymentId: string): Effect {
  const { id: checkoutId, currency, capture, sold, approvedAt, reference, location, shopperId } = checkout;
  const { tenders, terms } = checkout.offer!;
  return send(AuthorizePayment, {
    paymentId,
    checkoutId,
    amount: cardAmountOf(checkout),
    currency,
    token: tenders.find((tender) => tender.type === 'card')!.token,
    capture,
    terms,
    mayStandIn: capture === 'automatic' && !sold,
    // A till has no right to force more than the floor limit through, so a larger sale asks the bank like any other.
    approvedByTill: approvedAt && checkout.amount <= (terms.offline?.floorLimit ?? 0) ? { approvedAt } : undefined,
    reference,
    location,
    shopperId,
  });
}

function complete(checkout: CheckoutState, nowMs: number): Effect[] {
  const { id, currency, tenders, cartId } = checkout;
  const effects = advance(checkout, { type: 'CheckoutCompleted' }, nowMs);
  const amount = sumOf(tenders.filter(isExternal).map(capturedOf));
  if (amount > 0)
    effects.push(
      send(MoneyMoved, { source: `${id}:external`, currency, movements: [{ kind: 'external_received', amount }] }),
    );
  if (cartId) effects.push(Carts.append(cartId, { type: 'CartPaid' }));
  return effects;
}

/** Only now, with every tender back, is the checkout called failed. */
function conclude(checkout: CheckoutState, nowMs: number): Effect[] {
  const { code } = checkout.failure!;
  const isCanceled = code === CANCELED.code || code === EXPIRED.code;
  return advance(checkout, { type: isCanceled ? 'CheckoutCanceled' : 'CheckoutFailed', code }, nowMs);
}

function closeUnpaid(checkout: CheckoutState, nowMs: number): Effect[] {
  const { id, step, failure, cartId, captureBefore, tillSale, wasPaid } = checkout;
  const type = failure?.code === EXPIRED.code ? 'expired' : step === 'failed' ? 'failed' : 'canceled';
  const effects = [notify(checkout, `checkout.${type}`)];
  if (cartId) effects.push(Carts.append(cartId, { type: 'CartFreed' }));
  if (captureBefore) effects.push(unschedule(ExpireAuthorization, id));
  // A sale that adopted this checkout's charge is undone with it.
  if (tillSale && !wasPaid) effects.push(...begin(tillSale.id, tillSale.order, nowMs));
  return effects;
}

function notify(checkout: CheckoutState, type: WebhookType): Effect {
  return send(Notify, { type, key: `${checkout.id}:${type}`, data: checkoutView(checkout) });
}

type Reactions = Partial<Record<Step, (checkout: CheckoutState, nowMs: number) => Effect[]>>;

function react(id: string, reactions: Reactions): Command {
  return {
    needs: [Checkouts.byId(id)],
    decide(streams, nowMs) {
      const checkout = streams.get(Checkouts, id);
      if (!checkout) throw new Error(`an answer came for ${id}, which is not known`);
      return reactions[checkout.step]?.(checkout, nowMs) ?? [];
    },
  };
}

const record = (event: CheckoutEvent) => (checkout: CheckoutState, nowMs: number) => advance(checkout, event, nowMs);

export function giftsReserved({ checkoutId, shares }: NonNullable<typeof GiftsReserved.data>): Command {
  return react(checkoutId, { reserving: record({ type: 'GiftsHeld', shares }) });
}

export function giftsRefused({ checkoutId, tender, ...failure }: NonNullable<typeof GiftsRefused.data>): Command {
  return react(checkoutId, {
    reserving(checkout, nowMs) {
      const places = checkout.tenders.flatMap((each, index) => (isGift(each) ? [index] : []));
      return abandon(checkout, { ...failure, tender: places[tender ?? -1] }, 'returned', nowMs);
    },
  });
}

export function paymentReported(report: PaymentReport): Command {
  const { checkoutId, status, offline, captureBefore, nextAction } = report;
  if (status === 'requires_action') {
    // Once a till has approved the sale by itself, the shopper has left and nobody will answer.
    const challenge = (checkout: CheckoutState, nowMs: number) =>
      checkout.tillSale
        ? abandon(checkout, CANCELED, 'reversing', nowMs)
        : advance(checkout, { type: 'ChallengeRequired', nextAction: nextAction! }, nowMs);
    return react(checkoutId, { charging: challenge });
  }
  if (status === 'declined' || status === 'voided') return cardGone(report);

  const approve = (checkout: CheckoutState, nowMs: number) =>
    status === (checkout.capture === 'manual' ? 'authorized' : 'captured')
      ? advance({ ...checkout, captureBefore }, { type: 'CardApproved', offline }, nowMs)
      : [];
  const capturing = status === 'captured' ? record({ type: 'CardSettled' }) : undefined;
  return react(checkoutId, { charging: approve, challenged: approve, capturing });
}

/** The definite answer that the bank keeps nothing. Only this lets the gift cards go. */
function cardGone({ checkoutId, failureCode, failureDetail, riskCheck }: PaymentReport): Command {
  const decline = (checkout: CheckoutState, nowMs: number) => {
    const [code, detail] = [failureCode ?? 'card_declined', failureDetail ?? 'The card was not charged.'];
    return abandon(
      checkout,
      { code, detail, riskCheck, tender: checkout.tenders.findIndex(isCard) },
      'releasing',
      nowMs,
    );
  };
  return react(checkoutId, {
    charging: decline,
    challenged: decline,
    authorized: (checkout, nowMs) => abandon(checkout, EXPIRED, 'releasing', nowMs),
    capturing: (checkout, nowMs) =>
      capturedOf(checkout.tenders.find(isCard)!) > 0
        ? decline(checkout, nowMs)
        : advance(checkout, { type: 'CardSettled' }, nowMs),
    reversing: record({ type: 'CardReversed' }),
  });
}

export function giftsPinned(checkoutId: string): Command {
  return react(checkoutId, { pinning: record({ type: 'GiftsSecured' }) });
}

export function giftsCommitted(checkoutId: string): Command {
  return react(checkoutId, { committing: complete });
}

export function giftsLost(checkoutId: string): Command {
  const giveUp = (checkout: CheckoutState, nowMs: number) => abandon(checkout, GIFTS_LOST, 'reversing', nowMs);
  return react(checkoutId, { pinning: giveUp, committing: giveUp });
}

export function giftsReleased(checkoutId: string): Command {
  return react(checkoutId, { releasing: conclude });
}

export function expireAuthorization(checkoutId: string): Command {
  return react(checkoutId, { authorized: (checkout, nowMs) => abandon(checkout, EXPIRED, 'reversing', nowMs) });
}
