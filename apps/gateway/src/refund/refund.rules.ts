import { RefundReported } from '@holdfast/contracts';
import {
  defineAggregate,
  existing,
  notFound,
  refuse,
  send,
  type Command,
  type Effect,
  type Refusal,
} from '@holdfast/rules';
import { managedByCheckout, refuseFraction } from '../payment/commands.rules';
import { paymentIn, Payments, refundable, type PaymentState } from '../payment/payment.rules';
import { instructionFor, record } from '../payment/record.rules';
import { firstAttempt, nextAttempt, type AttemptResult } from '../processor/operation.rules';

export const REFUND_STATUSES = ['pending', 'succeeded', 'failed'] as const;

export interface RefundOrder {
  readonly paymentId: string;
  readonly amount: number;
  readonly reference?: string;
  readonly reason?: string;
}

export interface RefundState extends RefundOrder {
  readonly id: string;
  readonly currency: string;
  readonly status: (typeof REFUND_STATUSES)[number];
  /** The processor has it, and may take days over it. */
  readonly isAccepted?: boolean;
  /** It came off a queued debit, so the processor never heard of it. */
  readonly isForgiven?: boolean;
  readonly failureCode?: string;
  readonly createdAt: string;
  readonly createdBy?: string;
}

type RefundEvent =
  | ({ type: 'CardRefundRequested'; currency: string } & RefundOrder)
  | { type: 'CardRefundAccepted' }
  | { type: 'CardRefundSucceeded'; isForgiven?: boolean }
  | { type: 'CardRefundFailed'; failureCode: string };

function claimOf({ paymentId, reference }: RefundOrder): string | null {
  return reference === undefined ? null : `${paymentId} ${reference}`;
}

export const Refunds = defineAggregate<RefundState, RefundEvent>({
  name: 'card-refund',
  table: 'refunds',
  evolve(refund, event, { streamId: id, time, actor }) {
    switch (event.type) {
      case 'CardRefundRequested': {
        const { type, ...order } = event;
        return { id, ...order, status: 'pending', createdAt: time, createdBy: actor ?? undefined };
      }
      case 'CardRefundAccepted':
        return { ...existing(refund), isAccepted: true };
      case 'CardRefundSucceeded':
        return { ...existing(refund), status: 'succeeded', isForgiven: event.isForgiven };
      case 'CardRefundFailed':
        return { ...existing(refund), status: 'failed', failureCode: event.failureCode };
    }
  },
  columns: ({ paymentId }) => ({ payment_id: paymentId }),
  lookups: (refund) => ({ claim: refund.status === 'failed' ? null : claimOf(refund) }),
  inFlight: ({ status, isAccepted }) => status === 'pending' && !isAccepted,
  isAwaited: () => true,
});

export function refundForCheckout(id: string, order: RefundOrder): Command {
  return {
    needs: [Refunds.byId(id), Payments.byId(order.paymentId)],
    decide(streams) {
      if (streams.get(Refunds, id)) return [];
      const payment = paymentIn(streams, order.paymentId);
      if (!payment) return notFound('payment');
      const refusal = refusalOf(payment, order.amount);
      return [
        opened(id, order, payment),
        ...(refusal ? refundFailed(payment, id, refusal.code) : start(payment, id, order)),
      ];
    },
  };
}

export function refundDirectly(id: string, order: RefundOrder): Command {
  const claim = claimOf(order);
  return {
    needs: [Refunds.fresh(id), Payments.byId(order.paymentId)],
    decide(streams) {
      const payment = paymentIn(streams, order.paymentId);
      if (!payment) return notFound('payment');
      const rival = claim && streams.find(Refunds, 'claim', claim);
      if (rival)
        return refuse('conflict', 'already_refunded', 'Another refund has this reference.', { refundId: rival.id });
      const refusal = managedByCheckout(payment) ?? refusalOf(payment, order.amount);
      return refusal ?? [opened(id, order, payment), ...start(payment, id, order)];
    },
  };
}

export function refundAnswered(id: string, result: AttemptResult): Command {
  const { attempt, outcome } = result;
  return {
    needs: [Refunds.byId(id), Payments.byId(attempt.paymentId)],
    decide(streams, nowMs) {
      const refund = existing(streams.get(Refunds, id));
      const payment = existing(paymentIn(streams, attempt.paymentId));
      const share = { refundId: id, amount: refund.amount };
      if (outcome?.type === 'declined' && refund.status !== 'failed') {
        const { processorCode, code } = outcome.failure;
        const type = refund.status === 'pending' ? 'RefundReleased' : 'RefundReturned';
        return [...record(payment, { type, ...share }), ...refundFailed(payment, id, processorCode ?? code)];
      }
      if (refund.status === 'succeeded' && attempt.isRecheck && !outcome) return [nextAttempt(result, nowMs)];
      if (refund.status !== 'pending') return [];
      if (outcome?.type === 'approved')
        return [...record(payment, { type: 'PaymentRefunded', ...share }), ...refundSucceeded(payment, id)];
      const isNews = outcome?.type === 'pending' && !refund.isAccepted;
      return [...(isNews ? [Refunds.append(id, { type: 'CardRefundAccepted' })] : []), nextAttempt(result, nowMs)];
    },
  };
}

/** The processor has hinted that a refund has changed, as one can even after it has succeeded. */
export function recheckRefund(id: string): Command {
  return {
    needs: [Refunds.byId(id)],
    decide(streams) {
      const refund = streams.get(Refunds, id);
      if (!refund || refund.status === 'failed' || refund.isForgiven) return [];
      const payment = existing(paymentIn(streams, refund.paymentId));
      if (payment.status === 'queued') return [];
      const instruction = instructionFor(payment, { type: 'refund', refundId: id, amount: refund.amount });
      return [firstAttempt({ ...instruction, isRecheck: refund.status === 'succeeded' })];
    },
  };
}

function refusalOf(payment: PaymentState, amount: number): Refusal | undefined {
  if (payment.amountLost)
    return refuse('conflict', 'payment_not_collected', 'The bank rejected this offline payment, so it paid nothing.');
  const left = refundable(payment);
  if (amount <= left) return refuseFraction(payment, amount);
  return refuse('conflict', 'refund_exceeds_captured', `At most ${left} is left to refund.`, { refundable: left });
}

function opened(id: string, order: RefundOrder, { currency }: PaymentState): Effect {
  return Refunds.append(id, { type: 'CardRefundRequested', ...order, currency });
}

/** A debit that has not left just shrinks. One that may have left must be answered before anything is paid back. */
function start(payment: PaymentState, refundId: string, { amount }: RefundOrder): Effect[] {
  const isQueued = payment.status === 'queued';
  if (isQueued && payment.stage === 'unsent')
    return [
      ...record(payment, { type: 'OfflinePaymentForgiven', amount, refundId }),
      ...refundSucceeded(payment, refundId, true),
    ];
  const reserved = record(payment, { type: 'RefundReserved', refundId, amount });
  return isQueued
    ? reserved
    : [...reserved, firstAttempt(instructionFor(payment, { type: 'refund', refundId, amount }))];
}

function refundSucceeded({ checkoutId }: PaymentState, refundId: string, isForgiven?: boolean): Effect[] {
  const event = Refunds.append(refundId, { type: 'CardRefundSucceeded', isForgiven });
  return checkoutId ? [event, send(RefundReported, { refundId, outcome: 'succeeded' })] : [event];
}

export function refundFailed({ checkoutId }: PaymentState, refundId: string, failureCode: string): Effect[] {
  const event = Refunds.append(refundId, { type: 'CardRefundFailed', failureCode });
  return checkoutId ? [event, send(RefundReported, { refundId, outcome: 'failed', failureCode })] : [event];
}
