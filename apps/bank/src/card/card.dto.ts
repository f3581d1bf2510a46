import { Amount, Choice, Currency, Flag, Integer, PageQuery, Text, Time } from '@holdfast/http-api';
import type { NoticeRow } from './card.entity';
import { REPORT_REASONS, type CardState, type ReportReason } from './card.rules';

const STATUSES = ['active', ...REPORT_REASONS];
const SIGNED = { min: Number.MIN_SAFE_INTEGER };

export class CreateBankCard {
  @Text({ max: 200 }) holder!: string;
  @Currency() currency!: string;
  @Amount({ min: 0 }) balance!: number;
  @Amount({ min: 0, optional: true, description: 'How far the balance may fall below zero.' }) creditLimit?: number;
  @Text({ max: 64, optional: true, description: "The customer's bank, or else the default bank." }) bankId?: string;
  @Text({ max: 64, optional: true }) customerId?: string;
  @Flag({ optional: true, description: 'Each payment asks for a 3-D Secure step.' }) challenge?: boolean;
}

export class ReportBankCard {
  @Choice(REPORT_REASONS) reason!: ReportReason;
}

export class BankCardQuery extends PageQuery {
  @Text({ max: 64, optional: true }) bankId?: string;
  @Text({ max: 64, optional: true }) customerId?: string;
  @Choice(STATUSES, { optional: true }) status?: string;
  @Text({ max: 200, optional: true, description: 'Any part of the name, in any letter case.' }) holder?: string;
}

export class BankCard {
  @Text() id!: string;
  @Text({ description: 'What a card tender carries.' }) token!: string;
  @Text() bankId!: string;
  @Text({ optional: true }) customerId?: string;
  @Text() holder!: string;
  @Currency() currency!: string;
  @Choice(STATUSES) status!: string;
  @Integer(SIGNED) balance!: number;
  @Integer() held!: number;
  @Integer() creditLimit!: number;
  @Integer({ ...SIGNED, description: 'balance + creditLimit - held' }) available!: number;
  @Flag() challenge!: boolean;
  @Time() createdAt!: string;
}

export class BankNotice {
  @Text() id!: string;
  @Choice(['over_limit']) type!: string;
  @Text() cardId!: string;
  @Text() paymentId!: string;
  @Amount({ description: 'The debit that was approved offline.' }) amount!: number;
  @Currency() currency!: string;
  @Integer({ description: 'How far the card was past its limit afterwards.' }) overLimitBy!: number;
  @Time() createdAt!: string;
}

export function cardView(card: CardState, { available = 0, held = 0 }): BankCard {
  return { ...card, balance: available + held - card.creditLimit, held, available };
}

export function noticeView({ createdAt, ...notice }: NoticeRow): BankNotice {
  return { ...notice, type: 'over_limit', createdAt: createdAt.toISOString() };
}
