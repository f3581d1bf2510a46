import { type OfflineLimits, type RiskLimits } from '@holdfast/contracts';
import { defineJob, refuse, schedule, type Command, type Effect, type Streams } from '@holdfast/rules';
import { refuseOffline } from '@holdfast/stand-in';
import { ListedCards } from '../offline/card-list.rules';
import { OfflineQueues, queueIdOf } from '../offline/queue.rules';
import { firstAttempt, needsPreparing, takesPlayback, type Failure } from '../processor/operation.rules';
import type { RiskSubject, RiskVerdict } from '../risk/risk.rules';
import { countPayment } from '../risk/velocity.rules';
import { CANCELED, failureFrom, refuseCharge } from './commands.rules';
import {
  newPayment,
  paymentIn,
  Payments,
  type OfflineApproval,
  type PaymentChange,
  type PaymentOrder,
  type PaymentState,
  type Stage,
} from './payment.rules';
import { instructionFor, nextOperation, record } from './record.rules';

/** For a till's sale at a store that has since stopped approving offline. */
const DEFAULT_OFFLINE_AGE_SECONDS = 24 * 3600;

export const UNREACHABLE: Failure = {
  code: 'bank_unavailable',
  detail: 'The bank cannot be reached. The card was not charged.',
};
const TOO_LATE: Failure = {
  code: 'bank_unavailable',
  detail: 'The payment could not be sent to the bank in time. The card was not charged.',
};

/** What decides where a payment goes that has not been sent. */
export interface Routing {
  readonly storeId: string;
  /** The breaker is closed. */
  readonly isReachable: boolean;
  /** Absent where this payment may not be approved offline. */
  readonly standIn?: { readonly limits: OfflineLimits; readonly fingerprint: string };
}

export interface PaymentRequest extends Routing {
  readonly id: string;
  readonly order: PaymentOrder;
  readonly risk?: { readonly limits: RiskLimits; readonly shopperId?: string; readonly payerHash: string };
  readonly approvedByTill?: { readonly approvedAt: string; readonly maxAgeSeconds?: number };
}

export interface Screening extends Pick<Routing, 'standIn'> {
  readonly processor: PaymentOrder['processor'];
  readonly limits: RiskLimits;
  readonly subject: RiskSubject;
}
export const ScreenPayment = defineJob<Screening>('ScreenPayment');

export function requestPayment(request: PaymentRequest): Command {
  const { id, order, storeId, risk, standIn, approvedByTill } = request;
  return {
    // A repeat is rare, and the events' key refuses it; the rule then runs again on what is stored.
    needs: [Payments.fresh(id)],
    decide(streams, nowMs) {
      const earlier = streams.get(Payments, id);
      if (earlier && earlier.status !== 'forestalled') return [];
      const rival = order.claim && streams.find(Payments, 'claim', order.claim);
      if (rival) {
        const isPaid = rival.status === 'captured' || rival.status === 'queued';
        const code = isPaid ? 'already_paid' : 'payment_in_progress';
        return refuse('conflict', code, 'Another payment has this reference.', { paymentId: rival.id });
      }

      const open = (stage: Stage) => Payments.append(id, { type: 'PaymentRequested', ...order, stage });
      const stateAt = (stage: Stage) => newPayment(id, { ...order, stage }, new Date(nowMs).toISOString());
      const unsent = (decide: (payment: PaymentState) => Effect[]) => [open('unsent'), ...decide(stateAt('unsent'))];

      if (earlier)
        return unsent((payment) =>
          record(payment, { type: 'ReversalRequested', reason: CANCELED }, { type: 'PaymentVoided' }),
        );
      if (approvedByTill) return unsent((payment) => adoptTillSale(payment, storeId, approvedByTill, nowMs));
      const unfit = refuseCharge(order, order.amount);
      if (unfit) return unsent((payment) => decline(payment, failureFrom(unfit)));
      if (risk) {
        const { amount, currency, processor } = order;
        const { limits, shopperId, payerHash } = risk;
        const { earlierPayments, effects } = countPayment(streams, payerHash, amount, limits, nowMs);
        const subject = { paymentId: id, storeId, amount, currency, shopperId, payerHash, earlierPayments };
        return unsent(() => [...effects, schedule(ScreenPayment, id, { processor, limits, subject, standIn })]);
      }
      if (!request.isReachable || isLate(order, nowMs))
        return unsent((payment) => route(payment, request, streams, nowMs));

      const stage = firstStageOf(order);
      const payment = stateAt(stage);
      return [open(stage), firstAttempt(instructionFor(payment, nextOperation(payment)!))];
    },
  };
}

export function finishScreening(id: string, { failure, fraudScore }: RiskVerdict, routing: Routing): Command {
  return {
    needs: [Payments.byId(id)],
    decide(streams, nowMs) {
      const payment = paymentIn(streams, id);
      if (payment?.status !== 'pending' || payment.stage !== 'unsent') return [];
      if (failure) return decline(payment, failure);
      return [...record(payment, { type: 'RiskChecksPassed', fraudScore }), ...route(payment, routing, streams, nowMs)];
    },
  };
}

/** Only for a payment that was never sent: sends it, stands in for the bank, or declines. */
function route(payment: PaymentState, routing: Routing, streams: Streams, nowMs: number): Effect[] {
  const { storeId, isReachable, standIn } = routing;
  if (isLate(payment, nowMs)) return decline(payment, TOO_LATE);
  if (isReachable) return record(payment, { type: 'PaymentDispatched', stage: firstStageOf(payment) });
  if (!standIn || !takesPlayback(payment.processor) || payment.capture !== 'automatic')
    return decline(payment, UNREACHABLE);

  const sale = {
    amount: payment.amount,
    isListed: streams.get(ListedCards, standIn.fingerprint) !== undefined,
    exposure: streams.counter(OfflineQueues, queueIdOf(storeId), 'exposure'),
  };
  const refusal = refuseOffline(sale, standIn.limits);
  if (refusal) return decline(payment, { code: refusal.code, detail: `The bank cannot be reached. ${refusal.detail}` });
  return enqueue(payment, storeId, 'gateway', nowMs, standIn.limits.maxAgeSeconds);
}

/** The goods have left, so no limit is checked. A till's clock cannot date a sale in the future. */
function adoptTillSale(
  payment: PaymentState,
  storeId: string,
  { approvedAt, maxAgeSeconds = DEFAULT_OFFLINE_AGE_SECONDS }: NonNullable<PaymentRequest['approvedByTill']>,
  nowMs: number,
): Effect[] {
  if (!takesPlayback(payment.processor))
    return decline(payment, { code: 'card_declined', detail: "This store's processor takes no offline sales." });
  return enqueue(payment, storeId, 'till', Math.min(Date.parse(approvedAt), nowMs), maxAgeSeconds);
}

function enqueue(
  payment: PaymentState,
  storeId: string,
  approvedBy: OfflineApproval['approvedBy'],
  approvedAtMs: number,
  maxAgeSeconds: number,
): Effect[] {
  const { id: paymentId, amount } = payment;
  const approval: PaymentChange = {
    type: 'PaymentApprovedOffline',
    approvedBy,
    approvedAt: new Date(approvedAtMs).toISOString(),
    deadline: new Date(approvedAtMs + maxAgeSeconds * 1000).toISOString(),
  };
  return [
    OfflineQueues.append(queueIdOf(storeId), { type: 'OfflineAllowanceUsed', paymentId, amount }),
    ...record(payment, approval),
  ];
}

function decline(payment: PaymentState, failure: Failure): Effect[] {
  return record(payment, { type: 'PaymentDeclined', failure });
}

function isLate({ deadline }: PaymentOrder, nowMs: number): boolean {
  return nowMs > Date.parse(deadline);
}

function firstStageOf({ processor }: PaymentOrder): Stage {
  return needsPreparing(processor) ? 'preparing' : 'sent';
}
