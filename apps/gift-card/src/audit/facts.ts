import { streamFacts, type FactSet } from '@holdfast/audit';
import { FUNDINGS } from '@holdfast/contracts';
import { CARD_CHANGE, HOLD_SHARES, IS_BOOKED, REFUND_SHARES } from './changes';

const labels = ['t.store_id'];

/** What an operation should have posted to each liability. `changes` selects `funding` and `change` for the stream `t`. */
function postings(prefix: string, table: string, changes: string): FactSet {
  const sums = FUNDINGS.map((funding) => `-sum(change) FILTER (WHERE funding = '${funding}') AS ${funding}`);
  return streamFacts({
    prefix,
    from: `${table} t, LATERAL (SELECT ${sums.join(', ')} FROM (${changes}) AS changes) AS posted`,
    labels,
    amounts: Object.fromEntries(FUNDINGS.map((funding) => [funding, `posted.${funding}`])),
  });
}

export const FACTS: Record<string, FactSet> = {
  cardPostings: postings(
    'gc',
    'gift_cards',
    `SELECT t.funding, ${CARD_CHANGE} AS change FROM events e WHERE stream = t.id AND ${IS_BOOKED}`,
  ),
  importPostings: postings(
    'imp',
    'gift_imports',
    'SELECT funding, amount AS change FROM gift_activity WHERE card_id = t.id',
  ),
  checkoutPostings: postings('chk', 'gift_holds', `SELECT funding, -taken AS change FROM (${HOLD_SHARES}) AS shares`),
  refundPostings: postings(
    'ref',
    'gift_refunds',
    `SELECT funding, credited - reclaimed AS change FROM (${REFUND_SHARES}) AS shares`,
  ),

  tenders: streamFacts({
    prefix: 'chk',
    from: `gift_holds t, LATERAL (SELECT sum(taken) AS taken, sum(held) AS held FROM (${HOLD_SHARES}) AS shares) AS hold`,
    labels,
    amounts: {
      taken: 'hold.taken',
      sold: `(SELECT sum((card.state ->> 'amount')::bigint) FROM gift_cards card
              WHERE (card.state ->> 'checkoutId') COLLATE "C" = t.id AND card.state ->> 'checkoutId' IS NOT NULL)`,
      held: 'hold.held',
    },
  }),
  refunds: streamFacts({
    prefix: 'ref',
    from: `gift_refunds t, LATERAL (
      SELECT sum(credited) AS credited, sum(reclaimed) AS reclaimed, sum(held) AS held FROM (${REFUND_SHARES}) AS shares) AS refund`,
    labels,
    amounts: { credited: 'refund.credited', reclaimed: 'refund.reclaimed', held: 'refund.held' },
  }),
};
