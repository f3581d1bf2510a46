import { chargeStep, minimumCharge, PaymentReported } from '@holdfast/contracts';
import { notFound, refuse, send, type Command, type Decision, type Effect, type Refusal } from '@holdfast/rules';
import { firstAttempt, type Failure } from '../processor/operation.rules';
import {
  hasEnded,
  isUndecided,
  paymentIn,
  Payments,
  uncollected,
  type PaymentOrder,
  type PaymentState,
} from './payment.rules';
import { instructionFor, nextOperation, record, report } from './record.rules';

export const CANCELED: Failure = { code: 'canceled', detail: 'The payment was canceled.' };
export const EXPIRED: Failure = {
  code: 'authorization_expired',
  detail: 'The authorization expired before it was captured.',
};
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
  return refuse('conflict', 'managed_by_checkout', 'This payment is changed only through its checkout.', {
    checkoutId,
  });
}

/** An amount is never rounded to suit a processor. */
export function refuseFraction({ processor, currency }: PaymentOrder, amount: number): Refusal | undefined {
  const step = chargeStep(processor, currency);
  if (amount % step === 0) return undefined;
  return refuse(
    'unprocessable',
    'amount_not_supported',
    `The processor moves ${currency} only in multiples of ${step} minor units.`,
  );
}

export function refuseCharge(order: PaymentOrder, amount: number): Refusal | undefined {
  const minimum = minimumCharge(order.processor, order.currency);
  if (amount >= minimum) return refuseFraction(order, amount);
  return refuse(
    'unprocessable',
    'amount_too_small',
    `The processor charges no less than ${minimum} minor units of ${order.currency}.`,
  );
}

/** For an amount that cannot be refused any more, because nobody is waiting to be told. */
export function failureFrom({ code, detail }: Refusal): Failure {
  return { code: code === 'amount_too_small' ? code : 'card_declined', detail };
}

function isCapturable({ status, undo, amountToCapture }: PaymentState): boolean {
  return status === 'authorized' && !undo && !amountToCapture;
}

function refuseCapture(payment: PaymentState, amount: number): Refusal | undefined {
  if (amount <= payment.amount) return refuseCharge(payment, amount);
  return refuse('conflict', 'capture_exceeds_authorized', `At most ${payment.amount} can be captured.`);
}

export function captureForCheckout(id: string, amount: number): Command {
  return onPayment(id, (payment) => {
    if (!isCapturable(payment)) return hasEnded(payment) ? report(payment) : [];
    const refusal = refuseCapture(payment, amount);
    return refusal ? undo(payment, failureFrom(refusal)) : record(payment, { type: 'CaptureRequested', amount });
  });
}

export function captureDirectly(id: string, asked: number | undefined): Command {
  return onPayment(id, (payment) => {
    const amount = asked ?? payment.amount;
    const refusal =
      managedByCheckout(payment) ?? (isCapturable(payment) ? refuseCapture(payment, amount) : notCapturable(payment));
    return refusal ?? record(payment, { type: 'CaptureRequested', amount });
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
