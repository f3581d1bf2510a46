import type { CaptureMode, NextAction, ProcessorChoice } from '@holdfast/contracts';
import { defineAggregate, existing, type Counters, type Streams } from '@holdfast/rules';
import { OfflineQueues, queueIdOf } from '../offline/queue.rules';
import type { Failure } from '../processor/operation.rules';

export const PAYMENT_STATUSES = [
  'pending',
  'unknown',
  'requires_action',
  'authorized',
  'captured',
  'declined',
  'voided',
  'queued',
] as const;
export type PaymentStatus = (typeof PAYMENT_STATUSES)[number];

/** `sent` is committed before the charge first leaves. From then on only the processor's answer can end the payment. */
export type Stage = 'unsent' | 'preparing' | 'sent';

export interface PaymentOrder {
  readonly checkoutId?: string;
  readonly amount: number;
  readonly currency: string;
  readonly token: string;
  readonly capture: CaptureMode;
  readonly processor: ProcessorChoice;
  /** After it the shopper is taken to have left, and no charge may begin. */
  readonly deadline: string;
  readonly reference?: string;
  /** The store and the reference of a direct payment, which one running or paid payment holds at a time. */
  readonly claim?: string;
}

export interface OfflineApproval {
  readonly approvedBy: 'gateway' | 'till';
  readonly approvedAt: string;
  readonly deadline: string;
}

export interface RefundShare {
  readonly refundId: string;
  readonly amount: number;
}

export interface PaymentState extends PaymentOrder {
  readonly id: string;
  readonly status: PaymentStatus;
  readonly stage: Stage;
  /** What the processor took, even if it has given it back since. */
  readonly amountCaptured: number;
  /** Refunds that succeeded, whether paid out or forgiven. */
  readonly amountRefunded: number;
  readonly createdAt: string;
  readonly createdBy?: string;
  readonly fraudScore?: number;
  readonly processorReference?: string;
  readonly nextAction?: NextAction;
  /** When an authorization or a challenge is given up. */
  readonly expiresAt?: string;
  readonly amountToCapture?: number;
  /** Why the payment is being undone. */
  readonly undo?: Failure;
  /** The capture could not be given back, so the shopper is owed it. */
  readonly isReversalRefused?: boolean;
  readonly failure?: Failure;
  readonly pendingRefunds?: readonly RefundShare[];
  readonly offline?: OfflineApproval;
  /** Refunded or canceled before it was collected, so never debited. */
  readonly amountForgiven?: number;
  readonly amountLost?: number;
}

/** What a reversal leaves when it overtakes its payment. */
export interface Tombstone {
  readonly id: string;
  readonly status: 'forestalled';
}

export type PaymentChange =
  | { type: 'RiskChecksPassed'; fraudScore?: number }
  | { type: 'PaymentDispatched'; stage: Stage; processorReference?: string }
  | { type: 'PaymentOutcomeUnknown' }
  | { type: 'PaymentChallenged'; nextAction: NextAction; expiresAt: string }
  | { type: 'PaymentAuthorized'; expiresAt: string }
  | { type: 'CaptureRequested'; amount: number }
  | { type: 'CaptureRefused'; failure: Failure }
  | { type: 'PaymentCaptured'; amount: number }
  | { type: 'PaymentDeclined'; failure: Failure }
  | { type: 'ReversalRequested'; reason: Failure }
  | { type: 'PaymentVoided' }
  | { type: 'PaymentReversed'; amount: number }
  | { type: 'ReversalRefused'; amount: number; failure: Failure }
  | ({ type: 'PaymentApprovedOffline' } & OfflineApproval)
  | { type: 'PlaybackStarted' }
  | { type: 'OfflinePaymentCollected'; amount: number }
  | { type: 'OfflinePaymentLost'; amount: number; failure: Failure }
  /** Without a refund, the payment was canceled. */
  | { type: 'OfflinePaymentForgiven'; amount: number; refundId?: string }
  | ({ type: 'RefundReserved' | 'PaymentRefunded' | 'RefundReleased' | 'RefundReturned' } & RefundShare);

export type PaymentEvent =
  ({ type: 'PaymentRequested'; stage: Stage } & PaymentOrder) | { type: 'PaymentForestalled' } | PaymentChange;

export function newPayment(id: string, order: PaymentOrder & { stage: Stage }, createdAt: string): PaymentState {
  return { id, ...order, status: 'pending', amountCaptured: 0, amountRefunded: 0, createdAt };
}

export function changed(payment: PaymentState, event: PaymentChange): PaymentState {
  return { ...payment, ...fieldsChangedBy(event, payment) };
}

function fieldsChangedBy(event: PaymentChange, payment: PaymentState): Partial<PaymentState> {
  const { amountRefunded, pendingRefunds = [], undo } = payment;
  const without = (id: string) => pendingRefunds.filter(({ refundId }) => refundId !== id);
  switch (event.type) {
    case 'RiskChecksPassed':
      return { fraudScore: event.fraudScore };
    case 'PaymentDispatched':
      return { stage: event.stage, processorReference: event.processorReference };
    case 'PaymentOutcomeUnknown':
      return { status: 'unknown' };
    case 'PaymentChallenged':
      return { status: 'requires_action', nextAction: event.nextAction, expiresAt: event.expiresAt };
    case 'PaymentAuthorized':
      return { status: 'authorized', expiresAt: event.expiresAt };
    case 'CaptureRequested':
      return { amountToCapture: event.amount };
    case 'CaptureRefused':
      return { amountToCapture: undefined };
    case 'PaymentCaptured':
    case 'OfflinePaymentCollected':
      return { status: 'captured', amountCaptured: event.amount, amountToCapture: undefined };
    case 'PaymentDeclined':
      return { status: 'declined', failure: event.failure };
    case 'ReversalRequested':
      return { undo: event.reason };
    case 'PaymentVoided':
    case 'PaymentReversed':
      return { status: 'voided', failure: undo };
    case 'ReversalRefused':
      return { status: 'voided', failure: undo, isReversalRefused: true };
    case 'PaymentApprovedOffline': {
      const { type, ...offline } = event;
      return { status: 'queued', offline };
    }
    case 'PlaybackStarted':
      return { stage: 'sent' };
    case 'OfflinePaymentLost':
      return { status: 'declined', failure: event.failure, amountLost: event.amount };
    case 'OfflinePaymentForgiven': {
      const amountForgiven = (payment.amountForgiven ?? 0) + event.amount;
      return {
        amountForgiven,
        amountRefunded: amountRefunded + (event.refundId ? event.amount : 0),
        ...(amountForgiven === payment.amount && { status: 'voided', failure: undo }),
      };
    }
    case 'RefundReserved':
      return { pendingRefunds: [...pendingRefunds, { refundId: event.refundId, amount: event.amount }] };
    case 'PaymentRefunded':
      return { pendingRefunds: without(event.refundId), amountRefunded: amountRefunded + event.amount };
    case 'RefundReleased':
      return { pendingRefunds: without(event.refundId) };
    case 'RefundReturned':
      return { amountRefunded: amountRefunded - event.amount };
  }
}

function queueChangeOf(event: PaymentEvent, { amount, status }: PaymentState): Counters | undefined {
  switch (event.type) {
    case 'PaymentApprovedOffline':
      return { depth: 1, exposure: amount };
    case 'OfflinePaymentCollected':
      return { depth: -1, exposure: -event.amount };
    case 'OfflinePaymentLost':
      return { depth: -1, exposure: -event.amount, losses: 1, amount_lost: event.amount };
    case 'OfflinePaymentForgiven':
      return { depth: status === 'queued' ? 0 : -1, exposure: -event.amount };
    default:
      return undefined;
  }
}

export const Payments = defineAggregate<PaymentState | Tombstone, PaymentEvent>({
  name: 'payment',
  table: 'payments',
  evolve(payment, event, { streamId: id, time, actor }) {
    if (event.type === 'PaymentForestalled') return { id, status: 'forestalled' };
    if (event.type !== 'PaymentRequested') return changed(existing(real(payment)), event);
    const { type, ...order } = event;
    return order.checkoutId
      ? newPayment(id, order, time)
      : { ...newPayment(id, order, time), createdBy: actor ?? undefined };
  },
  columns(state) {
    const payment = real(state);
    return {
      status: state.status,
      reference: payment?.claim ? existing(payment.reference) : null,
      approved_offline_at: payment?.offline?.approvedAt ?? null,
    };
  },
  lookups: (state) => ({ claim: state.status === 'forestalled' || hasEnded(state) ? null : (state.claim ?? null) }),
  moves(event, state, { storeId }) {
    const by = state.status !== 'forestalled' && queueChangeOf(event, state);
    return by && storeId ? [OfflineQueues.move(queueIdOf(storeId), by)] : [];
  },
  inFlight: (state) => state.status !== 'forestalled' && isBusy(state),
  isAwaited: (state) => state.status !== 'forestalled' && !state.checkoutId,
});

function real(state: PaymentState | Tombstone | undefined): PaymentState | undefined {
  return state?.status === 'forestalled' ? undefined : state;
}

export function paymentIn(streams: Streams, id: string): PaymentState | undefined {
  return real(streams.get(Payments, id));
}

export function hasEnded({ status }: PaymentState): boolean {
  return status === 'declined' || status === 'voided';
}

/** The authorization has no final answer yet. */
export function isUndecided({ status }: PaymentState): boolean {
  return status === 'pending' || status === 'unknown' || status === 'requires_action';
}

function isBusy(payment: PaymentState): boolean {
  if (hasEnded(payment)) return false;
  const { status, undo, amountToCapture } = payment;
  return status === 'pending' || status === 'unknown' || status === 'queued' || Boolean(undo ?? amountToCapture);
}

/** What is left to debit of a queued payment. */
export function uncollected({ amount, amountForgiven = 0 }: PaymentState): number {
  return amount - amountForgiven;
}

/** What the shopper has paid or owes, less every refund that has succeeded or still may. */
export function refundable(payment: PaymentState): number {
  const { status, offline, amount, amountCaptured, amountRefunded, pendingRefunds = [], undo } = payment;
  if (undo || (status !== 'captured' && status !== 'queued')) return 0;
  return pendingRefunds.reduce(
    (left, refund) => left - refund.amount,
    (offline ? amount : amountCaptured) - amountRefunded,
  );
}
