import { Amount, Choice, Currency, DatedPageQuery, Integer, List, Text, Texts, Time } from '@holdfast/http-api';
import { MAX_AMOUNT, toMajorUnits } from '@holdfast/money';
import { LEDGER_ACCOUNTS, type LedgerAccount } from '../ledger/chart.rules';
import { BREAK_REASONS, LEGS, type Leg } from '../matching/position.rules';
import { Day } from '../transaction/transaction.dto';
import { BREAK_STATUSES, type BreakState } from './break.rules';

const SIGNED = { min: Number.MIN_SAFE_INTEGER, unit: 'minor units' };

export class BreakQuery extends DatedPageQuery {
  @Choice(BREAK_STATUSES, { optional: true }) status?: string;
  @Choice(BREAK_REASONS, { optional: true }) reason?: string;
  @Choice(LEGS, { optional: true }) leg?: string;
  @Text({ optional: true }) reference?: string;
  @Text({ optional: true }) accountId?: string;
}

class CorrectingPosting {
  @Choice(LEDGER_ACCOUNTS) account!: LedgerAccount;
  @Amount({ min: -MAX_AMOUNT, description: 'A debit is positive.' }) amount!: number;
}

export class ResolveBreak {
  @Text({ max: 2000 }) note!: string;
  @List(() => CorrectingPosting, {
    max: 20,
    optional: true,
    description: 'A correcting entry, which must sum to zero.',
  })
  postings?: CorrectingPosting[];
}

export class Break {
  @Text() id!: string;
  @Choice(BREAK_STATUSES, {
    description: 'closed: the sides came to agree. resolved: a person accepted the difference.',
  })
  status!: string;
  @Choice(BREAK_REASONS) reason!: string;
  @Choice(LEGS, {
    description:
      "payment: the ledger against the processor. payout: against its rows. deposit: a payout against the bank's statement.",
  })
  leg!: string;
  @Text({ max: 1000, description: 'A sentence for people.' }) detail!: string;
  @Text({ description: 'The payment, refund or payout; for a row that names none, its own id.' }) reference!: string;
  @Integer({ ...SIGNED, description: 'actual less expected.' }) amount!: number;
  @Integer(SIGNED) expected!: number;
  @Integer(SIGNED) actual!: number;
  @Currency() currency!: string;
  @Day() date!: string;
  @Text({ optional: true }) accountId?: string;
  @Texts() transactionIds!: readonly string[];
  @Integer({ description: 'How long it has been open, or was.' }) ageSeconds!: number;
  @Time() createdAt!: string;
  @Time({ optional: true }) closedAt?: string;
  @Text({ optional: true, max: 2000 }) note?: string;
  @Text({ optional: true, description: 'The correcting ledger entry.' }) entryId?: string;
  @Text({ optional: true }) resolvedBy?: string;
}

const SIDES: Record<Leg, readonly [expected: string, actual: string]> = {
  payment: ['The ledger has', 'the processor has'],
  payout: ["The payout's rows sum to", 'the processor paid out'],
  deposit: ['The processor paid out', 'the bank statement shows'],
};

export function breakView({ storeId, isOutdated, payoutId, ...state }: BreakState): Break {
  const { leg, reason, expected, actual, currency, createdAt, closedAt } = state;
  const money = (amount: number) => (amount === 0 ? 'nothing' : `${toMajorUnits(amount, currency)} ${currency}`);
  const warning =
    reason === 'correction_outdated'
      ? ' This has changed since a correcting entry was posted, so review that entry.'
      : '';
  return {
    ...state,
    detail: `${SIDES[leg][0]} ${money(expected)}, and ${SIDES[leg][1]} ${money(actual)}.${warning}`,
    amount: actual - expected,
    ageSeconds: Math.max(
      0,
      Math.floor(((closedAt ? Date.parse(closedAt) : Date.now()) - Date.parse(createdAt)) / 1000),
    ),
  };
}
