import { streamFacts, type FactSet } from '@holdfast/audit';
import { FORGIVEN, PAYMENTS, REFUNDS } from './rows';

const payments = { prefix: 'pay', from: PAYMENTS, labels: ['t.store_id', 'p.currency'] };

const HELD = `CASE WHEN t.status = 'authorized' THEN p.amount END`;

/** What the events of the payment `t` post, its refunds included. */
const POSTED = `
  SELECT
    sum(amount) FILTER (WHERE type IN ('PaymentCaptured', 'OfflinePaymentCollected', 'RefundReturned')) AS received,
    sum(amount) FILTER (WHERE type IN ('PaymentReversed', 'PaymentRefunded')) AS returned,
    sum(amount) FILTER (WHERE type = 'ReversalRefused') AS owed,
    sum(amount) FILTER (WHERE type = 'OfflinePaymentLost') AS lost,
    sum(amount) FILTER (WHERE starts_with(type, 'OfflinePayment')) AS dequeued
  FROM events, json_to_record(data) AS event (amount bigint)
  WHERE stream = t.id AND aggregate = 'payment' AND version > 1`;

export const FACTS: Record<string, FactSet> = {
  charges: streamFacts({
    ...payments,
    when: `p.processor ->> 'type' = 'bank'`,
    amounts: {
      captured: 'p."amountCaptured"',
      kept: `CASE WHEN t.status = 'captured' OR p."isReversalRefused"
             THEN p."amountCaptured" - p."amountRefunded" + ${FORGIVEN} END`,
      held: HELD,
    },
    // The bank charges as soon as a challenge is passed, and the gateway has to ask before it knows.
    isBusy: `t.in_flight OR t.status = 'requires_action' OR json_array_length(p."pendingRefunds") > 0`,
  }),
  tenders: streamFacts({
    ...payments,
    when: 'p."checkoutId" IS NOT NULL',
    amounts: {
      // A sale that was approved offline stays paid, even if the store then bears the loss.
      taken: `CASE WHEN p.offline IS NOT NULL AND p.undo IS NULL THEN p.amount
                   WHEN t.status = 'captured' THEN p."amountCaptured" END`,
      held: HELD,
    },
    isBusy: `t.in_flight AND t.status <> 'queued'`,
  }),
  postings: streamFacts({
    ...payments,
    from: `${PAYMENTS}, LATERAL (${POSTED}) AS posted`,
    amounts: {
      processor_receivable: 'posted.received - coalesce(posted.returned, 0)',
      offline_receivable: 'CASE WHEN p.offline IS NOT NULL THEN p.amount - coalesce(posted.dequeued, 0) END',
      offline_losses: 'posted.lost',
      refunds_owed: '-posted.owed',
    },
  }),

  refunds: streamFacts({
    prefix: 'ref',
    from: REFUNDS,
    labels: ['t.store_id', 'r.currency'],
    when: `(SELECT state ->> 'checkoutId' FROM payments WHERE id = t.payment_id) IS NOT NULL`,
    amounts: { refunded: `CASE WHEN r.status = 'succeeded' THEN r.amount END` },
  }),
};
