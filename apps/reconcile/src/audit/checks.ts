import type { SelfCheck } from '@holdfast/audit';
import { GIFT_LIABILITIES } from '../ledger/chart.rules';
import { PERIOD_BITS, SHORTEST_PERIOD_BITS } from '../ledger/totals.rules';

export const CHECKS: readonly SelfCheck[] = [
  {
    check: 'entries_sum_to_zero',
    what: 'entries that do not balance, or that are shown otherwise than they are counted',
    offenders: `
      SELECT id FROM ledger_entries, LATERAL (
        SELECT sum(amount) AS total, array_agg(account) AS accounts, array_agg(amount) AS amounts
        FROM json_to_recordset(state -> 'postings') AS posting (account text, amount bigint)) AS shown
      WHERE (total = 0 AND shown.accounts = ledger_entries.accounts AND shown.amounts = ledger_entries.amounts) IS NOT TRUE`,
  },
  {
    check: 'balances_match_entries',
    what: 'ledger accounts whose totals are not the sum of their entries',
    offenders: `
      SELECT DISTINCT store_id || ' ' || account AS id FROM (
        SELECT store_id, account COLLATE "C", currency COLLATE "C", bits, period >> (bits - ${SHORTEST_PERIOD_BITS}) AS period, amount
        FROM unnest(ARRAY[${PERIOD_BITS.join()}]) AS bits, (
          SELECT store_id, account, currency, period, sum(amount) AS amount FROM (
            SELECT store_id, currency, unnest(accounts) AS account, unnest(amounts) AS amount,
              round(date_part('epoch', created_at) * 1000)::bigint >> ${SHORTEST_PERIOD_BITS} AS period
            FROM ledger_entries) AS postings
          GROUP BY store_id, account, currency, period) AS shortest
        UNION ALL SELECT store_id, account, currency, bits, period, -amount FROM ledger_totals
      ) AS parts GROUP BY store_id, account, currency, bits, period HAVING sum(amount) <> 0`,
  },
  {
    check: 'gift_liability_matches_ledger',
    what: 'entries on a gift card liability that no gift card operation made',
    offenders: `SELECT id FROM ledger_entries
      WHERE split_part(id, '_', 1) NOT IN ('chk', 'gc', 'ref', 'imp') AND accounts && '{${GIFT_LIABILITIES.join()}}'`,
  },
];
