import { CAPTURE_MODES, type CaptureMode } from '@holdfast/contracts';
import { Amount, Choice, Currency, DatedPageQuery, Flag, Integer, Nested, Text, Time } from '@holdfast/http-api';
import type { Keyring } from '@holdfast/secrets';
import { RISK_CHECKS } from '../risk/risk.rules';
import { PAYMENT_STATUSES, refundable, type PaymentState, type PaymentStatus } from './payment.rules';

export class CreatePayment {
  @Amount() amount!: number;
  @Currency() currency!: string;
  @Text({ description: "A simulated bank card's token, or a Stripe PaymentMethod id." }) token!: string;
  @Choice(CAPTURE_MODES, { optional: true, description: 'automatic by default.' }) capture?: CaptureMode;
  @Text({ optional: true, description: 'At most one running or paid direct payment has it.' }) reference?: string;
  @Text({ optional: true, description: 'Velocity is counted by it, or else by the card.' }) shopperId?: string;
}

export class CapturePaymentBody {
  @Amount({ optional: true, description: 'All of it by default. The rest is freed.' }) amount?: number;
}

export class PaymentQuery extends DatedPageQuery {
  @Choice(PAYMENT_STATUSES, { optional: true }) status?: PaymentStatus;
  @Text({ optional: true, description: "Of a direct payment. A checkout's is found through its checkout." })
  reference?: string;
  @Flag({ optional: true, description: 'Approved offline. With status=declined, these are the losses.' })
  offline?: boolean;
}

class PaymentNextAction {
  @Text() type!: string;
  @Text() paymentId!: string;
  @Text({ optional: true }) url?: string;
  @Text({ optional: true, description: "For Stripe.js's handleNextAction." }) clientSecret?: string;
}

class PaymentOfflineApproval {
  @Choice(['gateway', 'till']) approvedBy!: string;
  @Time() approvedAt!: string;
  @Time({ description: 'A debit that reaches the bank later is a loss.' }) collectBefore!: string;
  @Amount({ min: 0, description: 'Refunded or canceled before playback, so never debited.' }) amountForgiven!: number;
  @Amount({ min: 0 }) amountLost!: number;
}

export class Payment {
  @Text() id!: string;
  @Choice(PAYMENT_STATUSES) status!: PaymentStatus;
  @Flag({ description: 'Captured, or queued for playback.' }) paid!: boolean;
  @Amount() amount!: number;
  @Currency() currency!: string;
  @Choice(CAPTURE_MODES) capture!: CaptureMode;
  @Amount({ min: 0 }) amountCaptured!: number;
  @Amount({ min: 0 }) amountRefunded!: number;
  @Amount({ min: 0 }) amountRefundable!: number;
  @Choice(['bank', 'stripe']) processor!: string;
  @Text({ optional: true, description: "The PaymentIntent's id." }) processorReference?: string;
  @Text({ optional: true }) checkoutId?: string;
  @Text({ optional: true }) reference?: string;
  @Flag({ description: 'Approved without the bank.' }) offline!: boolean;
  @Nested(() => PaymentOfflineApproval, { optional: true }) offlineApproval?: PaymentOfflineApproval;
  @Nested(() => PaymentNextAction, { optional: true }) nextAction?: PaymentNextAction;
  @Time({ optional: true }) captureBefore?: string;
  @Text({ optional: true }) failureCode?: string;
  @Text({ optional: true }) failureDetail?: string;
  @Text({ optional: true, description: "The processor's own reason for a decline." }) processorCode?: string;
  @Choice(RISK_CHECKS, { optional: true, description: 'The check that declined it.' }) riskCheck?: string;
  @Integer({ max: 100, optional: true }) fraudScore?: number;
  @Flag({ optional: true, description: 'The bank would not give the capture back, so the shopper is owed it.' })
  reversalRefused?: boolean;
  @Time() createdAt!: string;
  @Text({ optional: true }) createdBy?: string;
}

/** Without a keyring, the secret that finishes a challenge is left out. */
export function paymentView(payment: PaymentState, keyring?: Keyring): Payment {
  const { id, status, amount, currency, capture, amountCaptured, amountRefunded, offline, failure, undo } = payment;
  const { processorReference, checkoutId, reference, fraudScore, createdAt, createdBy } = payment;
  const { sealedClientSecret, ...nextAction } = payment.nextAction ?? { type: '', paymentId: id };
  return {
    id,
    status,
    paid: (status === 'captured' || status === 'queued') && !undo,
    amount,
    currency,
    capture,
    amountCaptured,
    amountRefunded,
    amountRefundable: refundable(payment),
    processor: payment.processor.type,
    processorReference,
    checkoutId,
    reference,
    offline: offline !== undefined,
    offlineApproval: offline && {
      approvedBy: offline.approvedBy,
      approvedAt: offline.approvedAt,
      collectBefore: offline.deadline,
      amountForgiven: payment.amountForgiven ?? 0,
      amountLost: payment.amountLost ?? 0,
    },
    nextAction:
      status === 'requires_action' && !undo
        ? { ...nextAction, clientSecret: sealedClientSecret && keyring?.open(sealedClientSecret) }
        : undefined,
    captureBefore: status === 'authorized' ? payment.expiresAt : undefined,
    failureCode: failure?.code,
    failureDetail: failure?.detail,
    processorCode: failure?.processorCode,
    riskCheck: failure?.riskCheck,
    fraudScore,
    reversalRefused: payment.isReversalRefused,
    createdAt,
    createdBy,
  };
}
