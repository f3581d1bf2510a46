import { unlessZero, type SelfCheck } from '@holdfast/audit';
import { CARD_CHANGE, HOLD_SHARES, REFUND_SHARES } from './changes';

const DAY_KEY = `concat_ws(' ', store_id, funding, type, day)`;

export const CHECKS: readonly SelfCheck[] = [
  {
    check: 'gift_counters_match_events',
    what: 'gift cards whose balance, held amount or history is not what was recorded',
    offenders: unlessZero(
      ['balance', 'held', 'history'],
      `SELECT id, -(available + held), -held, -(available + held) FROM gift_cards`,
      `SELECT stream, ${CARD_CHANGE}, 0, CASE WHEN type IN ('GiftCardStaged', 'GiftCardDiscarded') THEN ${CARD_CHANGE} END
       FROM events e WHERE aggregate = 'gift-card'`,
      `SELECT card_id, -taken, held, 0 FROM gift_holds t, LATERAL (${HOLD_SHARES}) AS shares`,
      `SELECT card_id, credited - reclaimed, held, 0 FROM gift_refunds t, LATERAL (${REFUND_SHARES}) AS shares`,
      `SELECT card_id, 0, 0, amount FROM gift_activity WHERE NOT starts_with(card_id, 'imp_')`,
    ),
  },
  {
    check: 'gift_counters_match_events',
    what: 'gift cards that are overspent',
    offenders: 'SELECT id FROM gift_cards WHERE available < 0 OR held < 0',
  },
  {
    check: 'gift_liability_matches_ledger',
    what: 'stores in which the cards that can be spent do not add up to what was booked',
    offenders: unlessZero(
      ['amount'],
      `SELECT store_id || ' ' || funding, -sum(available + held) FROM live_gift_cards GROUP BY store_id, funding`,
      `SELECT store_id || ' ' || funding, sum(amount) FROM gift_activity WHERE type <> 'transferred' GROUP BY store_id, funding`,
    ),
  },
  {
    check: 'gift_liability_matches_ledger',
    what: "stores whose liability report is not the sum of their cards' history",
    offenders: unlessZero(
      ['amount'],
      `SELECT ${DAY_KEY}, -sum(amount) FROM gift_totals GROUP BY store_id, funding, type, day`,
      `SELECT ${DAY_KEY}, sum(amount) FROM gift_activity, date_trunc('day', time, 'UTC') AS day
       GROUP BY store_id, funding, type, day`,
    ),
  },
];
