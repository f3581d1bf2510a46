import type { RecordedEvent } from '@holdfast/contracts';
import { toMajorUnits } from '@holdfast/money';
import type { Tone } from './art/figures';
import type { Place } from './map';

/** One move of a payment's envelope. */
export interface Cue {
  /** Where it flies. `shop` brings the verdict to the shopper, and ends the errand. */
  readonly to: Place | 'shop';
  readonly say?: string;
  readonly tone?: Tone;
  /** A shopper comes to the shop first, and says this. */
  readonly order?: string;
  /** Where it starts if it is not yet on its way. */
  readonly from?: Place;
  /** It does not fly back: it is lost, and the place it goes to is left with a question. */
  readonly isLost?: boolean;
  /** The errand ends here. */
  readonly isLast?: boolean;
}

type Cues = Readonly<Record<string, Cue | ((event: RecordedEvent) => readonly Cue[])>>;

const VERDICTS: Readonly<Record<string, string>> = {
  insufficient_funds: 'No funds',
  insufficient_tender: 'Not enough',
  card_lost_or_stolen: 'Card blocked',
  bank_unavailable: 'Bank away',
};

/** The stream leaves out an event's data where it is very large. */
const priceOf = ({ data }: RecordedEvent) =>
  data.currency ? toMajorUnits(data.amount as number, data.currency as string) : 'An order';
const declined = (code: unknown): Cue => ({ to: 'shop', say: VERDICTS[code as string] ?? 'Declined', tone: 'bad' });
const PAID: Cue = { to: 'shop', say: 'Paid', tone: 'good' };
const AUTHORIZED: Cue = { to: 'shop', say: 'Authorized', tone: 'good' };
const CANCELED: Cue = { to: 'shop', say: 'Canceled' };
const CHALLENGED: Cue = { to: 'shop', say: '3-D Secure', tone: 'wait' };
const REFUNDED: Cue = { to: 'shop', say: 'Refunded', tone: 'good' };
const NOT_REFUNDED: Cue = { to: 'shop', say: 'Refund failed', tone: 'bad' };

/** A payment without a checkout begins and ends at the gateway. */
const ifDirect = ({ correlationId }: RecordedEvent, cue: Cue) => (correlationId.startsWith('chk_') ? [] : [cue]);

function answered(event: RecordedEvent, verdict: Cue, say?: string): Cue[] {
  const askedAgain: Cue[] = event.cause === 'RetryProcessor' ? [{ to: 'bank' }] : [];
  return [...askedAgain, { to: 'gateway', tone: verdict.tone, say }, ...ifDirect(event, verdict)];
}

const CHECKOUT: Cues = {
  CheckoutStarted: (event) => [{ to: 'checkout', order: priceOf(event) }],
  GiftsHeld: { to: 'checkout' },
  CardApproved: { to: 'checkout' },
  CaptureRequested: { to: 'checkout', order: 'Capture' },
  CheckoutAbandoned: { to: 'checkout', tone: 'bad' },
  ChallengeRequired: CHALLENGED,
  CheckoutAuthorized: AUTHORIZED,
  CheckoutCompleted: () => [{ to: 'checkout', tone: 'good' }, PAID],
  CheckoutFailed: ({ data }) => [{ to: 'checkout', tone: 'bad' }, declined(data.code)],
  CheckoutCanceled: CANCELED,
  RefundRequested: { to: 'checkout', order: 'Refund' },
  RefundSucceeded: REFUNDED,
  RefundFailed: NOT_REFUNDED,
};

const GIFT_CARD: Cues = {
  GiftValueHeld: { to: 'gift-card', say: 'Held' },
  GiftHoldRefused: { to: 'gift-card', say: 'Refused', tone: 'bad' },
  GiftValueTaken: { to: 'gift-card', say: 'Taken', tone: 'good' },
  GiftHoldReleased: { to: 'gift-card', say: 'Given back' },
  GiftValueRefunded: { to: 'gift-card', say: 'Credited', tone: 'good' },
};

const GATEWAY: Cues = {
  PaymentRequested: (event) => [
    { to: 'gateway', order: event.data.checkoutId ? undefined : priceOf(event) },
    ...(event.data.stage === 'sent' ? [{ to: 'bridge' } as const] : []),
  ],
  PaymentDispatched: { to: 'bridge' },
  PaymentOutcomeUnknown: { to: 'gateway', say: 'No answer', tone: 'wait', isLost: true },
  PaymentCaptured: (event) => answered(event, PAID),
  PaymentAuthorized: (event) => answered(event, AUTHORIZED),
  PaymentChallenged: (event) => answered(event, CHALLENGED),
  PaymentVoided: (event) => answered(event, CANCELED),
  PaymentReversed: (event) => answered(event, CANCELED),
  PaymentDeclined: (event) => answered(event, declined((event.data.failure as { code?: string } | undefined)?.code)),
  PaymentApprovedOffline: (event) => [{ to: 'mailbag', say: 'Offline', tone: 'wait' }, ...ifDirect(event, PAID)],
  PlaybackStarted: { from: 'mailbag', to: 'bridge', tone: 'wait' },
  OfflinePaymentCollected: { to: 'gateway', say: 'Collected', tone: 'good', isLast: true },
  OfflinePaymentLost: { to: 'gateway', say: 'A loss', tone: 'bad', isLast: true },
  CardRefundRequested: (event) => [...ifDirect(event, { to: 'gateway', order: 'Refund' }), { to: 'gateway' }],
  CardRefundSucceeded: (event) => answered(event, REFUNDED),
  CardRefundFailed: (event) => answered(event, NOT_REFUNDED),
};

const BANK: Cues = {
  CardCharged: { to: 'bank', say: 'Approved', tone: 'good' },
  FundsHeld: { to: 'bank', say: 'Approved', tone: 'good' },
  HoldCaptured: { to: 'bank', say: 'Captured', tone: 'good' },
  BankDeclined: ({ data }) => [
    { to: 'bank', say: data.code === 'never_seen' ? 'Never seen' : 'Declined', tone: 'bad' },
  ],
  OfflineDebitPosted: { to: 'bank', say: 'Posted', tone: 'good' },
  CardRefunded: { to: 'bank', say: 'Refunded', tone: 'good' },
  ChargeReversed: { to: 'bank', say: 'Reversed' },
  HoldFreed: { to: 'bank', say: 'Freed' },
};

const CUES: Readonly<Record<string, Cues>> = {
  checkout: CHECKOUT,
  'gift-card': GIFT_CARD,
  gateway: GATEWAY,
  bank: BANK,
};

/** Most events move no envelope. */
export function cuesOf(event: RecordedEvent): readonly Cue[] {
  const cues = CUES[event.service]?.[event.type] ?? [];
  return typeof cues === 'function' ? cues(event) : [cues].flat();
}
