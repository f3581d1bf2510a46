import type { Funding, GiftMovementKind, Movement, TenderMovementKind } from '@holdfast/contracts';
import type { Transfer } from '@holdfast/ledger';

export const ACCOUNT_TYPES = ['asset', 'liability', 'equity', 'revenue', 'expense'] as const;
export type AccountType = (typeof ACCOUNT_TYPES)[number];

/** Every store has these accounts, and no others. */
export const CHART = {
  processor_receivable: 'asset',
  offline_receivable: 'asset',
  external_clearing: 'asset',
  gift_card_clearing: 'asset',
  payouts_in_transit: 'asset',
  bank: 'asset',
  gift_card_liability: 'liability',
  promotional_liability: 'liability',
  store_credit_liability: 'liability',
  refunds_owed: 'liability',
  opening_balances: 'equity',
  sales: 'revenue',
  breakage: 'revenue',
  promotions: 'expense',
  store_credit_granted: 'expense',
  gift_card_adjustments: 'expense',
  offline_losses: 'expense',
  processor_fees: 'expense',
  disputes: 'expense',
  reconciliation_differences: 'expense',
} as const satisfies Record<string, AccountType>;

export type LedgerAccount = keyof typeof CHART;
export const LEDGER_ACCOUNTS = Object.keys(CHART) as LedgerAccount[];

type Sides = readonly [debit: LedgerAccount, credit: LedgerAccount];

interface FundingAccounts {
  readonly liability: LedgerAccount;
  /** What pays for value that is issued outside a checkout. */
  readonly origin: LedgerAccount;
  readonly lapse: LedgerAccount;
}

export const FUNDING_ACCOUNTS: Record<Funding, FundingAccounts> = {
  purchased: { liability: 'gift_card_liability', origin: 'gift_card_clearing', lapse: 'breakage' },
  // Nobody paid for it, so its expiry takes a cost back and earns nothing.
  promotional: { liability: 'promotional_liability', origin: 'promotions', lapse: 'promotions' },
  store_credit: { liability: 'store_credit_liability', origin: 'store_credit_granted', lapse: 'breakage' },
};

/** Only gift card movements may post to these, because they must equal the cards. */
export const GIFT_LIABILITIES = Object.values(FUNDING_ACCOUNTS).map(({ liability }) => liability);

const GIFT_SIDES: Record<GiftMovementKind, (accounts: FundingAccounts) => Sides> = {
  gift_issued: ({ liability, origin }) => [origin, liability],
  // The tender that paid for the card was credited to sales like any other.
  gift_sold: ({ liability }) => ['sales', liability],
  gift_sale_refunded: ({ liability }) => [liability, 'sales'],
  gift_imported: ({ liability }) => ['opening_balances', liability],
  gift_import_undone: ({ liability }) => [liability, 'opening_balances'],
  gift_redeemed: ({ liability }) => [liability, 'sales'],
  gift_refunded: ({ liability }) => ['sales', liability],
  gift_adjusted: ({ liability }) => ['gift_card_adjustments', liability],
  gift_cashed_out: ({ liability }) => [liability, 'gift_card_clearing'],
  gift_expired: ({ liability, lapse }) => [liability, lapse],
  gift_expiry_undone: ({ liability, lapse }) => [lapse, liability],
};

const TENDER_SIDES: Record<TenderMovementKind, Sides> = {
  card_captured: ['processor_receivable', 'sales'],
  card_refunded: ['sales', 'processor_receivable'],
  card_refund_returned: ['processor_receivable', 'sales'],
  card_reversal_refused: ['sales', 'refunds_owed'],
  offline_approved: ['offline_receivable', 'sales'],
  offline_collected: ['processor_receivable', 'offline_receivable'],
  offline_lost: ['offline_losses', 'offline_receivable'],
  offline_forgiven: ['sales', 'offline_receivable'],
  external_received: ['external_clearing', 'sales'],
  external_refunded: ['sales', 'external_clearing'],
};

export function transferOf(movement: Movement): Transfer<LedgerAccount> {
  const sides: Sides | undefined =
    'funding' in movement
      ? GIFT_SIDES[movement.kind]?.(FUNDING_ACCOUNTS[movement.funding])
      : TENDER_SIDES[movement.kind];
  if (!sides) throw new Error(`this release cannot book a movement of kind ${movement.kind}`);
  return { debit: sides[0], credit: sides[1], amount: movement.amount };
}
