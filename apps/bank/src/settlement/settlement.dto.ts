import { Currency, Integer, PageQuery, Text, Time } from '@holdfast/http-api';
import type { SettlementRow } from './settlement.entity';

export class SettlementAccountQuery extends PageQuery {
  @Text({ max: 64, optional: true }) storeId?: string;
}

export class BankSettlementAccount {
  @Text() id!: string;
  @Text() bankId!: string;
  @Text() storeId!: string;
  @Currency() currency!: string;
  @Integer({ min: Number.MIN_SAFE_INTEGER, description: 'Captures less refunds since the last payout.' })
  balance!: number;
  @Time() createdAt!: string;
}

export class CreateBankPayout {
  @Text({ max: 64 }) storeId!: string;
  @Text({ max: 64, optional: true, description: 'If absent, the bank that the store began to use last.' })
  bankId?: string;
}

export class BankPayout {
  @Text() id!: string;
  @Integer({ description: 'What the store gets, after the fee.' }) amount!: number;
  @Integer() fee!: number;
  @Currency() currency!: string;
}

export function settlementView({ state, balance }: SettlementRow): BankSettlementAccount {
  const { id, bankId, merchantId, currency, createdAt } = state;
  return { id, bankId, storeId: merchantId, currency, balance, createdAt };
}
