import type { RecordedEvent } from '@holdfast/contracts';
import { sumOf } from '@holdfast/money';
import { formatMoney, inWords } from '../shell/format';

/** The fields that the sentences read. Each event has a few of them. */
interface Facts {
  readonly amount: number;
  readonly amounts: readonly number[];
  readonly shares: readonly { readonly amount: number }[];
  readonly deal: { readonly amount: number };
  readonly tenders: readonly { readonly type: string }[];
  readonly failure: { readonly detail: string };
  readonly detail: string;
  readonly code: string;
  readonly kind: string;
  readonly stage: string;
  readonly offline?: boolean;
  readonly approvedBy: string;
  readonly overLimitBy: number;
}

type Money = (amount: number) => string;
type Sentences = Readonly<Record<string, string | ((facts: Facts, money: Money) => string)>>;

const totalOf = (shares: Facts['shares']) => sumOf(shares.map(({ amount }) => amount));

function offerOf(tenders: Facts['tenders']): string {
  const count = (type: string) => tenders.filter((tender) => tender.type === type).length;
  const gifts = count('gift_card');
  const parts = [
    gifts > 0 && (gifts === 1 ? 'a gift card' : `${gifts} gift cards`),
    count('card') > 0 && 'a bank card',
    count('external') > 0 && 'money taken elsewhere',
  ];
  return new Intl.ListFormat('en').format(parts.filter((part) => part !== false));
}

const CHECKOUT: Sentences = {
  CheckoutStarted: ({ amount, tenders }, money) =>
    `The counter asks for ${money(amount)}, to be paid with ${offerOf(tenders)}.`,
  GiftsHeld: ({ shares }, money) => `Checkout learns that gift cards cover ${money(totalOf(shares))}.`,
  ChallengeRequired: 'Checkout waits for the shopper to pass a 3-D Secure step.',
  CardApproved: ({ offline }) => `Checkout learns that the card is approved${offline ? ', without the bank' : ''}.`,
  CheckoutAuthorized: 'Every tender is held, until the store captures or cancels.',
  CaptureRequested: ({ amounts }, money) => `The store asks to capture ${money(sumOf(amounts))}.`,
  GiftsSecured: 'The gift value can no longer expire, so the card may be captured.',
  CardSettled: 'Checkout learns that the card’s capture is done.',
  CheckoutCompleted: 'Every tender is taken. The order is paid.',
  CheckoutAbandoned: ({ failure }) => `Checkout gives up, and returns whatever it holds. ${failure.detail}`,
  CardReversed: 'Checkout learns that the card’s payment is undone.',
  CheckoutFailed: ({ code }) => `Nothing is kept, so the counter may now be told: ${inWords(code)}.`,
  CheckoutCanceled: 'The checkout ends as canceled.',
  UndoRequested: 'The checkout is canceled too late to stop it, so it will be refunded in full.',
  UndoFailed: 'The refund failed, so the checkout stays paid.',
  TillApproved: 'The till stopped waiting, and approved the sale itself.',
  CartLocked: 'The cart is locked, so that its total cannot change.',
  CartPaid: 'The cart is marked as paid.',
  CartFreed: 'The cart is freed for another try.',
  RefundRequested: ({ amount }, money) => `The store asks to refund ${money(amount)}.`,
  RefundSetAside: 'The refund’s share of each tender is set aside, so that no other refund can claim it.',
  CardRefunded: 'Checkout learns that the card is refunded.',
  CardRefundRefused: 'Checkout learns that the card’s refund was refused.',
  RefundBooked: 'The checkout’s refunded totals are brought up to date.',
  RefundGivenUp: 'What was set aside for the refund is freed.',
  RefundSucceeded: 'The refund is complete.',
  RefundFailed: 'The refund has failed.',
};

const GIFT_CARD: Sentences = {
  GiftValueHeld: ({ shares }, money) =>
    `${money(totalOf(shares))} of gift value is held. Nobody else can spend it now.`,
  GiftHoldRefused: ({ detail }) => `No gift value is held. ${detail}`,
  GiftHoldPinned: 'The hold is pinned, so that it cannot expire.',
  GiftValueTaken: ({ amounts }, money) => `${money(sumOf(amounts))} of held gift value is taken for good.`,
  GiftHoldExpired: 'The hold has expired, and its value is free again.',
  GiftHoldReleased: 'The held gift value is given back, and can be spent again.',
  GiftHoldClosed: 'Nothing was held, and a hold that arrives late will be refused.',
  GiftValueRefunded: 'The gift cards’ part of the refund is settled.',
};

const GATEWAY: Sentences = {
  PaymentRequested: ({ amount, stage }, money) =>
    stage === 'sent'
      ? `The gateway writes down a card payment of ${money(amount)}, then sends it to the bank.`
      : `The gateway writes down a card payment of ${money(amount)}. Nothing has gone to the bank.`,
  RiskChecksPassed: 'The store’s risk checks pass.',
  PaymentDispatched: 'The payment is sent. From here on, only the bank’s answer can end it.',
  PaymentOutcomeUnknown:
    'No answer has come. The card may or may not be charged, so the gateway will ask, and not guess.',
  PaymentChallenged: 'The bank wants the shopper to pass a 3-D Secure step.',
  PaymentAuthorized: 'The gateway records that the bank holds the money.',
  CaptureRequested: ({ amount }, money) => `The gateway asks the bank to capture ${money(amount)}.`,
  CaptureRefused: ({ failure }) => `The capture is refused. ${failure.detail}`,
  PaymentCaptured: ({ amount }, money) => `The gateway records the bank’s answer: ${money(amount)} is taken.`,
  PaymentDeclined: ({ failure }) => `The card payment is declined. ${failure.detail}`,
  ReversalRequested: 'The card payment is to be undone.',
  PaymentVoided: 'The card payment is void, and the bank keeps nothing.',
  PaymentReversed: ({ amount }, money) => `The gateway records that ${money(amount)} went back to the card.`,
  ReversalRefused: ({ amount }, money) =>
    `The bank will not give ${money(amount)} back. It is booked as owed to the shopper.`,
  PaymentForestalled: 'The cancellation came first, so the payment will never be sent.',
  OfflineAllowanceUsed: ({ amount }, money) => `${money(amount)} is counted against the store’s offline limit.`,
  PaymentApprovedOffline: ({ approvedBy }) =>
    `The ${approvedBy} approves the card without the bank. The debit waits in the offline queue.`,
  PlaybackStarted: 'The queued debit is sent to the bank.',
  OfflinePaymentCollected: ({ amount }, money) => `The ${money(amount)} that was approved offline is collected.`,
  OfflinePaymentLost: ({ amount, failure }, money) => `${money(amount)} is the store’s loss. ${failure.detail}`,
  OfflinePaymentForgiven: ({ amount }, money) => `${money(amount)} of the queued debit will not be collected.`,
  CardRefundRequested: ({ amount }, money) => `The gateway writes down a refund of ${money(amount)} to the card.`,
  RefundReserved: ({ amount }, money) => `${money(amount)} of the payment is set aside for the refund.`,
  CardRefundSucceeded: 'The gateway records that the card’s refund went through.',
  PaymentRefunded: ({ amount }, money) => `${money(amount)} of the payment now counts as refunded.`,
  CardRefundFailed: 'The card’s refund has failed.',
};

const BANK: Sentences = {
  CardCharged: ({ deal }, money) => `The bank approves, and takes ${money(deal.amount)} from the card.`,
  FundsHeld: ({ deal }, money) => `The bank approves, and holds ${money(deal.amount)} on the card.`,
  BankDeclined: ({ code }) =>
    code === 'never_seen'
      ? 'The bank has never seen this payment, and closes its key in case it still arrives.'
      : `The bank says no: ${inWords(code)}.`,
  ChallengeAsked: 'The bank asks the card’s holder to confirm.',
  OfflineDebitPosted: ({ deal, overLimitBy }, money) =>
    `The bank posts the debit of ${money(deal.amount)}${overLimitBy > 0 ? `, ${money(overLimitBy)} past the card’s limit` : ''}.`,
  HoldCaptured: ({ amount }, money) => `The bank takes ${money(amount)} of its hold, and frees any rest.`,
  HoldFreed: 'The bank frees its hold on the card.',
  BankHoldExpired: 'The bank’s hold has expired.',
  CardRefunded: ({ amount }, money) => `The bank pays ${money(amount)} back to the card.`,
  ChargeReversed: ({ amount }, money) => `The bank reverses its charge of ${money(amount)}.`,
  ChargeClosed: 'The bank has nothing to give back, and closes the payment.',
};

const RECONCILE: Sentences = {
  EntryPosted: ({ kind }) => `The store’s ledger gets a balanced entry: ${inWords(kind).replaceAll('+', ', ')}.`,
};

const SENTENCES: Readonly<Record<string, Sentences>> = {
  checkout: CHECKOUT,
  'gift-card': GIFT_CARD,
  gateway: GATEWAY,
  bank: BANK,
  reconcile: RECONCILE,
};

/** An event in plain words. One that has no sentence is told by its name. */
export function narrate({ service, type, data }: RecordedEvent, currency: string): string {
  const sentence = SENTENCES[service]?.[type] ?? `${type[0]}${inWords(type).slice(1)}.`;
  return typeof sentence === 'string'
    ? sentence
    : sentence(data as unknown as Facts, (amount) => formatMoney(amount, currency));
}
