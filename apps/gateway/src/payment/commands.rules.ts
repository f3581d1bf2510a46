import { PaymentReported } from '@holdfast/contracts';
import { notFound, refuse, send, type Command, type Decision, type Effect, type Refusal } from '@holdfast/rules';
import { firstAttempt, type Failure } from '../processor/operation.rules';
import { hasEnded, isUndecided, paymentIn, Payments, uncollected, type PaymentState } from './payment.rules';
import { instructionFor, nextOperation, record, report } from './record.rules';

export const CANCELED: Failure = { code: 'canceled', detail: 'The payment was canceled.' };
export const EXPIRED: Failure = { code: 'authorization_expired', detail: 'The authorization expired before it was captured.' };
const ABANDONED: Failure = { code: 'card_declined', detail: 'The 3-D Secure step was not finished in time.' };

export function onPayment(id: string, decide: (payment: PaymentState, nowMs: number) => Decision): Command {
  return {
    needs: [Payments.byId(id)],
    decide(streams, nowMs) {
      const payment = paymentIn(streams, id);
      return payment ? decide(payment, nowMs) : notFound('payment');
    },
  };
}

export function managedByCheckout({ checkoutId }: PaymentState): Refusal | undefined {
  if (!checkoutId) return undefined;
  return refuse('conflict', 'managed_by_checkout', 'This payment is changed only through its checkout.', { checkoutId });
}

function isCapturable({ status, undo, amountToCapture }: PaymentState): boolean {
  return status === 'authorized' && !undo && !amountToCapture;
}

function startCapture(payment: PaymentState, amount: number): Decision {
  if (amount <= payment.amount) return record(payment, { type: 'CaptureRequested', amount });
  return refuse('conflict', 'capture_exceeds_authorized', `At most ${payment.amount} can be captured.`);
}

export function captureForCheckout(id: string, amount: number): Command {
  return onPayment(id, (payment) => {
    if (isCapturable(payment)) return startCapture(payment, amount);
    return hasEnded(payment) ? report(payment) : [];
  });
}

export function captureDirectly(id: string, amount: number | undefined): Command {
  return onPayment(id, (payment) => {
    const refusal = managedByCheckout(payment) ?? (isCapturable(payment) ? undefined : notCapturable(payment));
    return refusal ?? startCapture(payment, amount ?? payment.amount);
  });
}

export function notCapturable(payment: PaymentState): Refusal {
  if (payment.undo?.code === EXPIRED.code) return refuse('conflict', EXPIRED.code, EXPIRED.detail);
  return refuse('conflict', 'not_capturable', `A payment that is ${describe(payment)} cannot be captured.`);
}

/** A payment that has not arrived yet is forestalled for good. */
export function reverseForCheckout(id: string, checkoutId: string): Command {
  return {
    needs: [Payments.byId(id)],
    decide(streams) {
      const payment = streams.get(Payments, id);
      if (payment && payment.status !== 'forestalled') return undo(payment, CANCELED);
      const reported = send(PaymentReported, { paymentId: id, checkoutId, status: 'voided', failureCode: 'canceled' });
      return payment ? [reported] : [Payments.append(id, { type: 'PaymentForestalled' }), reported];
    },
  };
}

export function voidDirectly(id: string): Command {
  return onPayment(id, (payment) => {
    const { status, amountToCapture, pendingRefunds } = payment;
    const refusal = managedByCheckout(payment);
    if (refusal) return refusal;
    if (payment.undo || status === 'voided') return [];
    if (status === 'captured' || status === 'declined' || amountToCapture || pendingRefunds?.length)
      return refuse('conflict', 'not_voidable', `A payment that is ${describe(payment)} cannot be voided.`);
    return undo(payment, CANCELED);
  });
}

export function expire(id: string): Command {
  return onPayment(id, (payment, nowMs) => {
    if (!payment.expiresAt || nowMs < Date.parse(payment.expiresAt)) return [];
    if (payment.status === 'requires_action') return undo(payment, ABANDONED);
    return isCapturable(payment) ? undo(payment, EXPIRED) : [];
  });
}

/** The processor has hinted at news. Only an inquiry is brought forward: the hint itself decides nothing. */
export function inquireNow(id: string): Command {
  return onPayment(id, (payment) => {
    const operation = isUndecided(payment) ? nextOperation(payment) : undefined;
    return operation?.type === 'inquire' ? [firstAttempt(instructionFor(payment, operation))] : [];
  });
}

/** What was never sent ends here. Anything else waits for the processor's answer, and is then given back. */
function undo(payment: PaymentState, reason: Failure): Effect[] {
  if (hasEnded(payment) && (payment.undo || !payment.offline)) return report(payment);
  if (payment.undo) return [];
  const requested = { type: 'ReversalRequested', reason } as const;
  if (payment.stage === 'sent' || hasEnded(payment)) return record(payment, requested);
  if (payment.status === 'queued')
    return record(payment, requested, { type: 'OfflinePaymentForgiven', amount: uncollected(payment) });
  return record(payment, requested, { type: 'PaymentVoided' });
}

function describe(payment: PaymentState): string {
  if (hasEnded(payment)) return payment.status;
  if (payment.undo) return 'being voided';
  if (payment.amountToCapture) return 'being captured';
  if (payment.pendingRefunds?.length) return 'being refunded';
  return payment.status === 'requires_action' ? 'waiting for its 3-D Secure step' : payment.status;
}
