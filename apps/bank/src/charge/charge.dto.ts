import { Amount, Choice, Currency, Integer, PageQuery, Text, Time } from '@holdfast/http-api';
import { CHARGE_STATUSES, type ChargeState } from './charge.rules';

export class BankChargeQuery extends PageQuery {
  @Choice(CHARGE_STATUSES, { optional: true }) status?: string;
}

export class AnswerChallenge {
  @Choice(['pass', 'fail']) outcome!: 'pass' | 'fail';
}

export class BankCharge {
  @Text({ description: "The payment's id." }) id!: string;
  @Choice(CHARGE_STATUSES) status!: string;
  @Text({ optional: true }) bankId?: string;
  @Text({ optional: true }) storeId?: string;
  @Text({ optional: true }) cardId?: string;
  @Currency({ optional: true }) currency?: string;
  @Amount({ optional: true }) amount?: number;
  @Integer() amountCaptured!: number;
  @Integer({ description: 'Refunded or reversed.' }) amountReturned!: number;
  @Time({ optional: true }) captureBefore?: string;
}

export function chargeView(id: string, { status, deal, captured, returned, captureBefore }: ChargeState): BankCharge {
  const { merchantId, ...parties } = deal ?? {};
  return {
    id,
    status,
    storeId: merchantId,
    ...parties,
    amountCaptured: captured,
    amountReturned: returned,
    captureBefore,
  };
}
