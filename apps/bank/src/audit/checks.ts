import { unlessZero, type SelfCheck } from '@holdfast/audit';

const postedTo = (account: string) => `amounts[array_position(accounts, '${account}')]`;

export const CHECKS: readonly SelfCheck[] = [
  {
    check: 'entries_sum_to_zero',
    what: "entries of the bank's ledger that do not balance",
    offenders: 'SELECT id FROM ledger WHERE NOT is_balanced(amounts)',
  },
  {
    check: 'balances_match_entries',
    what: "bank cards whose balance, holds or charges are not what the bank's ledger says",
    offenders: unlessZero(
      ['balance', 'held', 'charged'],
      `SELECT id, available + held - (state ->> 'creditLimit')::bigint, -held, 0 FROM cards`,
      `SELECT card_id, ${postedTo('cardholders')}, 0, ${postedTo('merchants')} FROM ledger WHERE card_id IS NOT NULL`,
      'SELECT card_id, 0, held, captured - returned FROM charges WHERE card_id IS NOT NULL',
      'SELECT card_id, 0, held, 0 FROM outside_transactions',
    ),
  },
  {
    check: 'balances_match_entries',
    what: "settlement accounts whose balance is not what the bank's ledger says",
    offenders: unlessZero(
      ['balance'],
      'SELECT id, balance FROM settlements',
      `SELECT settlement_id, ${postedTo('merchants')} FROM ledger WHERE settlement_id IS NOT NULL`,
    ),
  },
];
