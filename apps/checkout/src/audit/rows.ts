/** Each checkout as `t`, with its state as `c`. */
export const CHECKOUTS = `checkouts t, json_to_record(t.state)
  AS c (amount bigint, currency text, "wasPaid" boolean, tenders json, sold json)`;

/** The tenders of `c`. */
export const TENDERS = `json_to_recordset(c.tenders)
  AS tender (type text, amount bigint, captured bigint, refunded bigint, refunding bigint)`;

export const TAKEN = 'coalesce(tender.captured, tender.amount)';

/** Each refund as `t`, with its state as `r`. */
export const REFUNDS = `refunds t, json_to_record(t.state)
  AS r (amount bigint, currency text, shares json, reclaim bigint, "failureCode" text, "isCardReturned" boolean)`;

/** The shares of `r`. */
export const SHARES = 'json_to_recordset(r.shares) AS share (type text, amount bigint)';

export const WAS_GIVEN_BACK = `NOT t.in_flight AND r."failureCode" IS NULL
  AND NOT (share.type = 'card' AND r."isCardReturned" IS TRUE)`;
