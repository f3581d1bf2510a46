import { Choice, Currency, Field, Flag, Integer, List, PageQuery, Text, type FieldOptions } from '@holdfast/http-api';
import { MAX_AMOUNT } from '@holdfast/money';
import { isDate } from '@holdfast/spreadsheet';
import type { AccountState } from '../account/account.rules';
import { transactionId, type Transaction as Stored } from './transaction.rules';

const KINDS = ['capture', 'refund', 'fee', 'payout', 'dispute'];

export function Day(options?: FieldOptions): PropertyDecorator {
  const isValid = (value: unknown) => typeof value === 'string' && /^\d{4}-\d\d-\d\d$/.test(value) && isDate(value);
  return Field({ schema: { type: String, format: 'date' }, mustBe: 'a date such as 2027-01-31', isValid }, options);
}

export class TransactionQuery extends PageQuery {
  @Day({ optional: true }) from?: string;
  @Day({ optional: true, description: 'Included.' }) to?: string;
  @Flag({ optional: true }) pending?: boolean;
  @Choice(KINDS, { optional: true }) kind?: string;
  @Text({ optional: true }) reference?: string;
  @Text({ optional: true }) payoutId?: string;
}

export class SyncQuery {
  @Text({
    min: 0,
    max: 400,
    optional: true,
    description: 'The last nextCursor. Without one, the log is read from its start.',
  })
  cursor?: string;
  @Integer({ min: 1, max: 500, optional: true, description: 'How many changes to read; 500 by default.' })
  limit?: number;
}

export class Transaction {
  @Text() id!: string;
  @Text() accountId!: string;
  @Integer({ min: -MAX_AMOUNT, max: MAX_AMOUNT, unit: 'minor units', description: 'Money in is positive.' })
  amount!: number;
  @Currency() currency!: string;
  @Day({ description: 'The booking date.' }) date!: string;
  @Text({ min: 0, max: 1000 }) description!: string;
  @Flag() pending!: boolean;
  @Text({ optional: true, description: 'The pending transaction that this one replaced.' })
  pendingTransactionId?: string;
  @Text({ optional: true, description: "The bank's own id for the row." }) bankTransactionId?: string;
  @Choice(KINDS, { optional: true }) kind?: string;
  @Text({ optional: true, description: 'The payment, refund or payout that the row is for.' }) reference?: string;
  @Text({ optional: true, description: 'The payout that carried its money.' }) payoutId?: string;
}

export class TransactionSync {
  @List(() => Transaction) added!: Transaction[];
  @List(() => Transaction) modified!: Transaction[];
  @List(() => Transaction, { description: 'As they last stood. An id is in at most one of the three lists.' })
  removed!: Transaction[];
  @Text({ max: 400, description: 'Keep it, also when hasMore is false.' }) nextCursor!: string;
  @Flag() hasMore!: boolean;
}

export function transactionView({ id: accountId, currency }: AccountState, row: Stored): Transaction {
  const { number, amount, date, description, pending, pendingNumber, bankId, kind, reference, payoutId } = row;
  return {
    id: transactionId(accountId, number),
    accountId,
    amount,
    currency,
    date,
    description,
    pending,
    pendingTransactionId: pendingNumber === undefined ? undefined : transactionId(accountId, pendingNumber),
    bankTransactionId: bankId,
    kind,
    reference,
    payoutId,
  };
}
