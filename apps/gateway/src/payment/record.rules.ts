import { MoneyMoved, Notify, PaymentReported, type PaymentReport, type TenderMovementKind } from '@holdfast/contracts';
import { defineJob, existing, schedule, send, unschedule, type Effect } from '@holdfast/rules';
import { firstAttempt, PlayBack, type Instruction, type Operation } from '../processor/operation.rules';
import { changed, hasEnded, Payments, uncollected, type PaymentChange, type PaymentState } from './payment.rules';

export const ExpirePayment = defineJob<null>('ExpirePayment');

/** Appends the events, with all that follows from them: entries, the checkout's report, the deadline and the next call. */
export function record(before: PaymentState, ...events: PaymentChange[]): Effect[] {
  const effects: Effect[] = [];
  let after = before;
  for (const event of events) {
    after = changed(after, event);
    effects.push(Payments.append(after.id, event), ...announce(event, after));
  }
  if (reportedStatusOf(after) !== reportedStatusOf(before)) effects.push(...report(after));

  const expiresAt = expiryOf(after);
  if (expiresAt !== expiryOf(before))
    effects.push(
      expiresAt ? schedule(ExpirePayment, after.id, null, Date.parse(expiresAt)) : unschedule(ExpirePayment, after.id),
    );

  const [was, next] = [nextOperation(before), nextOperation(after)];
  if (next && !isSameStep(was, next)) effects.push(firstAttempt(instructionFor(after, next)));
  if (was?.type === 'post' && before.stage === 'unsent' && !next) effects.push(unschedule(PlayBack, after.id));
  return effects;
}

/** What the processor must be asked next. One thing at a time, so that a void never races the charge that it undoes. */
export function nextOperation(payment: PaymentState): Operation | undefined {
  const { status, stage, token, amount, deadline, undo, amountToCapture } = payment;
  const capture = payment.capture === 'automatic';
  switch (status) {
    case 'pending':
      if (stage === 'unsent') return undefined;
      if (stage === 'preparing') return { type: 'prepare', token, amount, capture };
      return undo ? { type: 'inquire', abandon: false } : { type: 'authorize', token, amount, capture, deadline };
    case 'unknown':
      return { type: 'inquire', abandon: false };
    case 'requires_action':
      return { type: 'inquire', abandon: undo !== undefined };
    case 'authorized':
      if (amountToCapture) return { type: 'capture', amount: amountToCapture };
      return undo && { type: 'void' };
    case 'captured':
      return undo && !payment.pendingRefunds?.length ? { type: 'void' } : undefined;
    case 'queued': {
      const { approvedAt, deadline } = existing(payment.offline);
      return { type: 'post', token, amount: uncollected(payment), approvedAt, deadline };
    }
    default:
      return undefined;
  }
}

export function isSameStep(one: Operation | undefined, other: Operation): boolean {
  if (one?.type === 'inquire' && other.type === 'inquire') return one.abandon === other.abandon;
  return one?.type === other.type;
}

export function instructionFor(payment: PaymentState, operation: Operation): Instruction {
  const { id: paymentId, currency, processor, processorReference } = payment;
  return { paymentId, currency, processor, processorReference, operation };
}

function expiryOf({ status, undo, amountToCapture, expiresAt }: PaymentState): string | undefined {
  return (status === 'authorized' || status === 'requires_action') && !undo && !amountToCapture ? expiresAt : undefined;
}

/** A sale that was approved offline stays paid for its checkout, even if the store then bears the loss. */
function reportedStatusOf(payment: PaymentState): PaymentReport['status'] | undefined {
  const { status, undo, offline } = payment;
  if (offline && !undo) return 'captured';
  if (status === 'pending' || status === 'unknown' || status === 'queued') return undefined;
  return undo && !hasEnded(payment) ? undefined : status;
}

/** Tells the checkout how its payment stands, if that is something for it to act on. */
export function report(payment: PaymentState): Effect[] {
  const { id: paymentId, checkoutId, failure } = payment;
  const status = reportedStatusOf(payment);
  if (!checkoutId || !status) return [];
  const details =
    status === 'captured'
      ? payment.offline && { offline: true }
      : status === 'authorized'
        ? { captureBefore: payment.expiresAt }
        : status === 'requires_action'
          ? { nextAction: payment.nextAction }
          : { failureCode: failure?.code, failureDetail: failure?.detail, riskCheck: failure?.riskCheck };
  return [send(PaymentReported, { paymentId, checkoutId, status, ...details })];
}

/** What the ledger and the store's webhooks hear of an event. */
function announce(event: PaymentChange, payment: PaymentState): Effect[] {
  const { id, currency, checkoutId, reference } = payment;
  const moved = (source: string, kind: TenderMovementKind, amount: number, settlementReference?: string) =>
    send(MoneyMoved, { source, currency, movements: [{ kind, amount }], settlementReference });
  switch (event.type) {
    case 'PaymentCaptured':
      return [moved(`${id}:captured`, 'card_captured', event.amount, id)];
    case 'PaymentReversed':
      return [moved(`${id}:reversed`, 'card_refunded', event.amount, id)];
    case 'ReversalRefused':
      return [moved(`${id}:reversal-refused`, 'card_reversal_refused', event.amount)];
    case 'PaymentRefunded':
      return [moved(`${id}:refunded:${event.refundId}`, 'card_refunded', event.amount, event.refundId)];
    case 'RefundReturned':
      return [moved(`${id}:returned:${event.refundId}`, 'card_refund_returned', event.amount, event.refundId)];
    case 'PaymentApprovedOffline':
      return [moved(`${id}:approved-offline`, 'offline_approved', payment.amount)];
    case 'OfflinePaymentCollected':
      return [moved(`${id}:collected`, 'offline_collected', event.amount, id)];
    case 'OfflinePaymentForgiven':
      return [moved(`${id}:forgiven:${event.refundId ?? 'rest'}`, 'offline_forgiven', event.amount)];
    case 'OfflinePaymentLost': {
      const { amount, failure } = event;
      const data = {
        paymentId: id,
        checkoutId,
        reference,
        amount,
        currency,
        approvedAt: payment.offline?.approvedAt,
        failureCode: failure.code,
        failureDetail: failure.detail,
      };
      return [
        moved(`${id}:lost`, 'offline_lost', amount),
        send(Notify, { type: 'offline_payment.rejected', key: `${id}:lost`, data }),
      ];
    }
    default:
      return [];
  }
}
