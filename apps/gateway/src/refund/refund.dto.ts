import { Amount, Choice, Currency, Text, Time } from '@holdfast/http-api';
import { REFUND_STATUSES, type RefundState } from './refund.rules';

export class CreatePaymentRefund {
  @Amount() amount!: number;
  @Text({ optional: true, description: 'Refunded once for this payment, whatever the key.' }) reference?: string;
  @Text({ max: 500, optional: true }) reason?: string;
}

export class PaymentRefund extends CreatePaymentRefund {
  @Text() id!: string;
  @Text() paymentId!: string;
  @Choice(REFUND_STATUSES) status!: RefundState['status'];
  @Currency() currency!: string;
  @Text({ optional: true }) failureCode?: string;
  @Time() createdAt!: string;
  @Text({ optional: true }) createdBy?: string;
}

export function refundView({ isAccepted, isForgiven, ...refund }: RefundState): PaymentRefund {
  return refund;
}
