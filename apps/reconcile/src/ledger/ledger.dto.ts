import { Choice, Currency, DatedPageQuery, Integer, List, Text, Time } from '@holdfast/http-api';
import { ACCOUNT_TYPES, LEDGER_ACCOUNTS, type LedgerAccount } from './chart.rules';
import type { PostedEntry } from './ledger-reader';

const SIGNED = { min: Number.MIN_SAFE_INTEGER, unit: 'minor units', description: 'A debit is positive.' };

export class LedgerBalanceQuery {
  @Time({ orDate: true, optional: true, description: "Included. A bare date is that day's end in the store's zone." })
  asOf?: string;
}

export class LedgerBalance {
  @Choice(LEDGER_ACCOUNTS) account!: string;
  @Choice(ACCOUNT_TYPES) type!: string;
  @Currency() currency!: string;
  @Integer(SIGNED) balance!: number;
}

export class LedgerEntryQuery extends DatedPageQuery {
  @Choice(LEDGER_ACCOUNTS, { optional: true }) account?: LedgerAccount;
  @Text({ optional: true, description: 'The checkout, payment, gift card or import that led to the entry.' })
  correlationId?: string;
  @Text({ optional: true, description: 'Another name for correlationId.' }) checkoutId?: string;
  @Text({ optional: true }) settlementReference?: string;
}

export class LedgerExportQuery {
  @Choice(['csv', 'hledger'], { optional: true, description: 'csv by default.' }) format?: 'csv' | 'hledger';
  @Time({ orDate: true, optional: true, description: "A bare date is in the store's time zone." }) from?: string;
  @Time({ orDate: true, optional: true, description: 'Included.' }) to?: string;
}

class LedgerPosting {
  @Choice(LEDGER_ACCOUNTS) account!: string;
  @Integer(SIGNED) amount!: number;
}

export class LedgerEntry {
  @Text({ description: 'Its source: the id of what moved the money, a colon, and which movement it was.' }) id!: string;
  @Text({ description: 'Such as card_captured. Several are joined by +.' }) kind!: string;
  @Currency() currency!: string;
  @List(() => LedgerPosting, { description: 'They sum to zero.' }) postings!: readonly LedgerPosting[];
  @Text() correlationId!: string;
  @Text({ optional: true }) settlementReference?: string;
  @Text({ optional: true, max: 2000 }) note?: string;
  @Text({ optional: true, description: 'The key that made a correcting entry.' }) createdBy?: string;
  @Time({ description: 'When it was posted.' }) createdAt!: string;
}

export function entryView({ id, state, createdAt }: PostedEntry): LedgerEntry {
  return { id, ...state, createdAt: createdAt.toISOString() };
}
