// The audit reads what each record does to a card for itself, so that it does not share a mistake with the rules.

/** What a card's own event `e` does to its balance. */
export const CARD_CHANGE = `(e.data ->> 'amount')::bigint * CASE WHEN e.type IN
  ('GiftCardCashedOut', 'GiftCardExpired', 'GiftCardReplaced', 'GiftValueForwarded', 'GiftCardDiscarded') THEN -1 ELSE 1 END`;

/** The ledger does not see value pass from card to card, and it books an import as a whole. */
export const IS_BOOKED = `e.data ->> 'replaces' IS NULL AND e.type IN
  ('GiftCardIssued', 'GiftCardLoaded', 'GiftCardAdjusted', 'GiftCardCashedOut', 'GiftCardExpired')`;

const SHARE = '("giftCardId" text, funding text, amount bigint)';

/** What the hold `t` has taken from each card, or still holds. */
export const HOLD_SHARES = `
  SELECT card_id, funding, (hold.taken ->> place::int - 1)::bigint AS taken,
    CASE WHEN hold.status = 'held' THEN amount END AS held
  FROM json_to_record(t.state) AS hold (status text, shares json, taken json),
    ROWS FROM (json_to_recordset(hold.shares) AS ${SHARE}) WITH ORDINALITY AS share (card_id, funding, amount, place)`;

/** What the refund `t` has credited to each card, has taken off it, or still holds. */
export const REFUND_SHARES = `
  WITH settled AS (SELECT data FROM events WHERE stream = t.id AND type = 'GiftValueRefunded')
  SELECT "giftCardId" AS card_id, funding, amount AS credited, 0 AS reclaimed, 0 AS held
  FROM settled, json_to_recordset(data -> 'credits') AS credit ${SHARE}
  UNION ALL
  SELECT card_id, funding, 0, coalesce((SELECT (data -> 'reclaimed' ->> place::int - 1)::bigint FROM settled), 0),
    CASE WHEN t.status = 'held' THEN amount ELSE 0 END
  FROM ROWS FROM (json_to_recordset(t.state -> 'shares') AS ${SHARE}) WITH ORDINALITY AS share (card_id, funding, amount, place)`;
