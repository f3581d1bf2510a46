import { unlessZero, type SelfCheck } from '@holdfast/audit';
import { FORGIVEN, PAYMENTS, REFUNDS } from './rows';

export const CHECKS: readonly SelfCheck[] = [
  {
    check: 'tenders_sum_to_totals',
    what: 'payments that disagree with their refunds, or give back more than they took',
    offenders: unlessZero(
      ['refunded', 'excess'],
      `SELECT t.id, -p."amountRefunded", greatest(p."amountRefunded" - p."amountCaptured" - ${FORGIVEN}, 0)
       FROM ${PAYMENTS} WHERE t.state::text NOT LIKE '%"amountRefunded":0%'`,
      `SELECT t.payment_id, r.amount, 0 FROM ${REFUNDS} WHERE r.status = 'succeeded'`,
    ),
  },
  {
    check: 'balances_match_entries',
    what: 'stores whose offline exposure or losses are not those of their payments',
    offenders: unlessZero(
      ['depth', 'exposure', 'lost'],
      'SELECT store_id, -depth, -exposure, -amount_lost FROM offline_queues',
      `SELECT t.store_id, (t.status = 'queued')::int, CASE WHEN t.status = 'queued' THEN p.amount - ${FORGIVEN} END, p."amountLost"
       FROM ${PAYMENTS} WHERE t.approved_offline_at IS NOT NULL`,
    ),
  },
];
