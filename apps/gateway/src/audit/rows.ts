/** Each payment as `t`, with its state as `p`. */
export const PAYMENTS = `payments t, json_to_record(t.state) AS p (
  "checkoutId" text, amount bigint, currency text, processor json, offline json, undo json, "pendingRefunds" json,
  "amountCaptured" bigint, "amountRefunded" bigint, "amountForgiven" bigint, "amountLost" bigint, "isReversalRefused" boolean)`;

export const FORGIVEN = 'coalesce(p."amountForgiven", 0)';

/** Each refund as `t`, with its state as `r`. */
export const REFUNDS = `refunds t, json_to_record(t.state) AS r (amount bigint, currency text, status text)`;
