import type { CaptureMode, GiftShare, GiftTender, NextAction, PaymentTerms, SoldGiftCard } from '@holdfast/contracts';
import { sumOf } from '@holdfast/money';
import { defineAggregate, existing, type EventFacts } from '@holdfast/rules';
import { OUTCOMES_BY_MINUTE } from '../summary/summary.rules';

export const STATUSES = ['processing', 'requires_action', 'authorized', 'completed', 'failed', 'canceled'] as const;
export type Status = (typeof STATUSES)[number];

export type OfferedTender =
  | ({ readonly type: 'gift_card' } & GiftTender)
  | { readonly type: 'card'; readonly token: string }
  | { readonly type: 'external'; readonly method: string; readonly amount: number };

/** What the caller asked for. */
export interface Order {
  readonly amount: number;
  readonly currency: string;
  readonly capture: CaptureMode;
  readonly tenders: readonly OfferedTender[];
  readonly terms: PaymentTerms;
  readonly traceId: string;
  /** The request's idempotency key, by which it can be canceled unseen. */
  readonly attemptHash?: string;
  readonly reference?: string;
  /** Of store, location and reference. At most one checkout that is running or paid has it. */
  readonly claimHash?: string;
  readonly location?: string;
  readonly shopperId?: string;
  readonly cartId?: string;
  readonly cartVersion?: number;
  readonly sold?: readonly SoldGiftCard[];
  /** When a till approved it without us. */
  readonly approvedAt?: string;
}

export interface Tender {
  readonly type: OfferedTender['type'];
  /** Its share of the total. */
  readonly amount: number;
  /** What a partial capture takes, where that is not `amount`. */
  readonly captured?: number;
  readonly refunded?: number;
  /** Set aside by refunds that are still running. */
  readonly refunding?: number;
  readonly giftCardId?: string;
  readonly last4?: string;
  readonly offline?: boolean;
  readonly method?: string;
}

export interface Failure {
  readonly code: string;
  readonly detail: string;
  /** An index into the tenders. */
  readonly tender?: number;
  readonly riskCheck?: string;
  readonly retryAfterSeconds?: number;
}

/** Where the saga stands. `held`, `taken` and `returned` pass within the commit that reaches them. */
export type Step =
  | 'reserving'
  | 'charging'
  | 'challenged'
  | 'held'
  | 'authorized'
  | 'pinning'
  | 'capturing'
  | 'committing'
  | 'taken'
  | 'completed'
  | 'undoing'
  | 'reversing'
  | 'releasing'
  | 'returned'
  | 'failed'
  | 'canceled';

export interface CheckoutState extends Omit<Order, 'tenders' | 'terms' | 'sold'> {
  readonly id: string;
  readonly step: Step;
  readonly tenders: readonly Tender[];
  /** Kept only until the tenders have answered. */
  readonly offer?: Pick<Order, 'tenders' | 'terms'>;
  /** `reclaimed` is what refunds have taken off the card. */
  readonly sold?: readonly (SoldGiftCard & { readonly reclaimed?: number })[];
  /** What running refunds will take off the sold cards. */
  readonly reclaiming?: number;
  /** Every tender was taken at some time, whatever has been given back since. */
  readonly wasPaid?: boolean;
  readonly captureBefore?: string;
  readonly nextAction?: NextAction;
  readonly failure?: Failure;
  /** The refund that will undo a checkout canceled after its money was taken. */
  readonly undoId?: string;
  /** A till gave up waiting and approved this order itself. It is posted under `id` if this checkout ends unpaid. */
  readonly tillSale?: { readonly id: string; readonly order: Order };
  readonly createdAt: string;
  readonly createdBy?: string;
}

/** Each list has one change for each tender, or for each sold card. */
export interface RefundChanges {
  readonly refundId: string;
  readonly refunding?: readonly number[];
  readonly refunded?: readonly number[];
  readonly reclaiming?: number;
  readonly reclaimed?: readonly number[];
}

export type CheckoutEvent =
  | ({ type: 'CheckoutStarted' } & Order)
  | { type: 'GiftsHeld'; shares: readonly (GiftShare & { last4: string })[] }
  | { type: 'ChallengeRequired'; nextAction: NextAction }
  | { type: 'CardApproved'; offline?: boolean }
  | { type: 'CheckoutAuthorized'; captureBefore: string }
  | { type: 'CaptureRequested'; amounts: readonly number[] }
  | { type: 'GiftsSecured' }
  | { type: 'CardSettled' }
  | { type: 'CheckoutCompleted' }
  /** Gives up, and takes the way back from the step `from`. */
  | { type: 'CheckoutAbandoned'; failure: Failure; from: 'reversing' | 'releasing' | 'returned' }
  | { type: 'CardReversed' }
  | { type: 'CheckoutFailed'; code: string }
  | { type: 'CheckoutCanceled'; code: string }
  | { type: 'UndoRequested'; refundId: string }
  | { type: 'UndoFailed' }
  | { type: 'TillApproved'; id: string; order: Order }
  | ({ type: 'RefundSetAside' | 'RefundBooked' | 'RefundGivenUp' } & RefundChanges);

export const CANCELED: Failure = { code: 'canceled', detail: 'The checkout was canceled.' };

export const isGift = ({ type }: { type: string }): boolean => type === 'gift_card';
export const isCard = ({ type }: { type: string }): boolean => type === 'card';
export const isExternal = ({ type }: { type: string }): boolean => type === 'external';
export const capturedOf = ({ amount, captured }: Tender): number => captured ?? amount;

export function totalOf(parts: readonly { readonly amount?: number }[] = []): number {
  return sumOf(parts.map(({ amount = 0 }) => amount));
}

export function cardAmountOf({ tenders }: CheckoutState): number {
  return tenders.find(isCard)?.amount ?? 0;
}

export function statusOf({ step }: CheckoutState): Status {
  if (step === 'challenged') return 'requires_action';
  return step === 'authorized' || step === 'completed' || step === 'failed' || step === 'canceled'
    ? step
    : 'processing';
}

export function isUnpaidForGood({ step }: CheckoutState): boolean {
  return step === 'failed' || step === 'canceled';
}

const ROUTES = {
  automatic: ['reserving', 'charging', 'committing', 'taken'],
  manual: ['reserving', 'charging', 'held'],
  capture: ['pinning', 'capturing', 'committing', 'taken'],
  back: ['reversing', 'releasing', 'returned'],
} as const satisfies Record<string, readonly Step[]>;

function hasWorkAt(checkout: CheckoutState, step: Step): boolean {
  const [hasGifts, hasCard] = [checkout.tenders.some(isGift), cardAmountOf(checkout) > 0];
  if (step === 'reserving' || step === 'releasing') return hasGifts;
  if (step === 'charging' || step === 'capturing' || step === 'reversing') return hasCard;
  if (step === 'pinning') return hasGifts && hasCard;
  return step !== 'committing' || hasGifts || checkout.sold !== undefined;
}

/** Moves to the first step of a route, from `place` on, that has anything to do. */
function along(checkout: CheckoutState, route: readonly Step[], place: number): CheckoutState {
  const step = route.find((step, index) => index >= place && hasWorkAt(checkout, step))!;
  return { ...checkout, step };
}

/** The card pays what the other tenders leave. */
function withCardShare(amount: number, tenders: readonly Tender[]): Tender[] {
  const left = amount - totalOf(tenders.filter((tender) => !isCard(tender)));
  return tenders.map((tender) => (isCard(tender) ? { ...tender, amount: left } : tender));
}

function started({ tenders: offered, terms, ...order }: Order, { streamId, time, actor }: EventFacts): CheckoutState {
  const known = offered.map((tender) => (tender.type === 'external' ? tender : { type: tender.type, amount: 0 }));
  const tenders = offered.some(isGift) ? known : withCardShare(order.amount, known);
  const opening = { id: streamId, createdAt: time, createdBy: actor ?? undefined, offer: { tenders: offered, terms } };
  return along({ ...order, ...opening, tenders, step: 'reserving' }, ROUTES[order.capture], 0);
}

function withRefund(checkout: CheckoutState, changes: RefundChanges): CheckoutState {
  const plus = (value = 0, change = 0) => value + change || undefined;
  return {
    ...checkout,
    tenders: checkout.tenders.map((tender, index) => ({
      ...tender,
      refunding: plus(tender.refunding, changes.refunding?.[index]),
      refunded: plus(tender.refunded, changes.refunded?.[index]),
    })),
    sold: checkout.sold?.map((card, index) => ({
      ...card,
      reclaimed: plus(card.reclaimed, changes.reclaimed?.[index]),
    })),
    reclaiming: plus(checkout.reclaiming, changes.reclaiming),
  };
}

function evolve(state: CheckoutState | undefined, event: CheckoutEvent, facts: EventFacts): CheckoutState {
  if (event.type === 'CheckoutStarted') {
    const { type, ...order } = event;
    return started(order, facts);
  }
  const checkout = existing(state);
  const { tenders, amount, capture } = checkout;
  switch (event.type) {
    case 'GiftsHeld': {
      const shares = [...event.shares];
      const held = tenders.map((tender) => (isGift(tender) ? { ...tender, ...shares.shift() } : tender));
      return along({ ...checkout, tenders: withCardShare(amount, held) }, ROUTES[capture], 1);
    }
    case 'ChallengeRequired':
      return { ...checkout, step: 'challenged', nextAction: event.nextAction };
    case 'CardApproved': {
      const marked = tenders.map((tender) => (isCard(tender) && event.offline ? { ...tender, offline: true } : tender));
      return along({ ...checkout, tenders: marked, offer: undefined, nextAction: undefined }, ROUTES[capture], 2);
    }
    case 'CheckoutAuthorized':
      return { ...checkout, step: 'authorized', offer: undefined, captureBefore: event.captureBefore };
    case 'CaptureRequested': {
      const cut = tenders.map((tender, index) => ({ ...tender, captured: event.amounts[index] }));
      return along({ ...checkout, tenders: cut }, ROUTES.capture, 0);
    }
    case 'GiftsSecured':
      return along(checkout, ROUTES.capture, 1);
    case 'CardSettled':
      return along(checkout, ROUTES.capture, 2);
    case 'CheckoutCompleted':
      return { ...checkout, step: checkout.undoId ? 'undoing' : 'completed', wasPaid: true, offer: undefined };
    case 'CheckoutAbandoned': {
      const abandoned = { ...checkout, failure: event.failure, offer: undefined, nextAction: undefined };
      return along(abandoned, ROUTES.back, ROUTES.back.indexOf(event.from));
    }
    case 'CardReversed':
      return along(checkout, ROUTES.back, 1);
    case 'CheckoutFailed':
      return { ...checkout, step: 'failed' };
    case 'CheckoutCanceled':
      return { ...checkout, step: 'canceled', failure: checkout.failure ?? CANCELED };
    case 'UndoRequested':
      return { ...checkout, undoId: event.refundId, step: checkout.wasPaid ? 'undoing' : checkout.step };
    case 'UndoFailed':
      return { ...checkout, step: 'completed', undoId: undefined };
    case 'TillApproved':
      return { ...checkout, tillSale: { id: event.id, order: event.order } };
    case 'RefundSetAside':
    case 'RefundBooked':
    case 'RefundGivenUp':
      return withRefund(checkout, event);
  }
}

export const Checkouts = defineAggregate<CheckoutState, CheckoutEvent>({
  name: 'checkout',
  table: 'checkouts',
  evolve,
  columns: (checkout) => ({
    status: statusOf(checkout),
    amount: checkout.amount,
    reference: checkout.reference ?? null,
    location: checkout.location ?? null,
    shopper_id: checkout.shopperId ?? null,
  }),
  lookups: (checkout) => ({
    attempt_hash: checkout.attemptHash ?? null,
    claim_hash: isUnpaidForGood(checkout) ? null : (checkout.claimHash ?? null),
  }),
  projections: [
    OUTCOMES_BY_MINUTE,
    {
      table: 'checkout_last_fours',
      rows: (event, { id }) =>
        event.type === 'GiftsHeld' ? event.shares.map(({ last4 }) => ({ last4, checkout_id: id })) : [],
    },
  ],
  inFlight: (checkout) => statusOf(checkout) === 'processing',
  isAwaited: (checkout) => statusOf(checkout) !== 'processing',
});
