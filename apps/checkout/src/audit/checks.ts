import { unlessZero, type SelfCheck } from '@holdfast/audit';
import { CHECKOUTS, REFUNDS, SHARES, TAKEN, TENDERS, WAS_GIVEN_BACK } from './rows';

export const CHECKS: readonly SelfCheck[] = [
  {
    check: 'tenders_sum_to_totals',
    what: 'checkouts whose tenders do not make up their total, or give back more than they took',
    offenders: `
      SELECT t.id FROM ${CHECKOUTS}, LATERAL (
        SELECT sum(tender.amount) AS total,
          bool_and(${TAKEN} <= tender.amount AND coalesce(refunded, 0) + coalesce(refunding, 0) BETWEEN 0 AND ${TAKEN}) AS fit
        FROM ${TENDERS}) AS tenders
      WHERE (t.status IN ('authorized', 'completed') OR c."wasPaid")
        AND (tenders.total = t.amount AND c.amount = t.amount AND tenders.fit) IS NOT TRUE
        OR t.status = 'completed' AND c."wasPaid" IS NOT TRUE
        OR t.status IN ('failed', 'authorized') AND c."wasPaid"`,
  },
  {
    check: 'tenders_sum_to_totals',
    what: 'refunds whose shares do not make up their amount',
    offenders: `SELECT t.id FROM ${REFUNDS} WHERE r.amount IS DISTINCT FROM (SELECT sum(share.amount) FROM ${SHARES})`,
  },
  {
    check: 'tenders_sum_to_totals',
    what: 'checkouts that disagree with their refunds',
    offenders: unlessZero(
      ['refunded', 'refunding'],
      // The text search spares most checkouts from being parsed.
      `SELECT t.id, -refunded, -refunding FROM ${CHECKOUTS}, ${TENDERS} WHERE t.state::text LIKE '%"refund%'`,
      `SELECT t.checkout_id, CASE WHEN ${WAS_GIVEN_BACK} THEN share.amount END, CASE WHEN t.in_flight THEN share.amount END
       FROM ${REFUNDS}, ${SHARES}`,
    ),
  },
];
