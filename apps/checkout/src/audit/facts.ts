import { streamFacts, type FactSet } from '@holdfast/audit';
import { CHECKOUTS, REFUNDS, SHARES, TAKEN, TENDERS, WAS_GIVEN_BACK } from './rows';

const STORE = ['t.store_id'];
const checkouts = { prefix: 'chk', from: CHECKOUTS, isBusy: 't.in_flight' };
const refunds = { prefix: 'ref', from: REFUNDS, isBusy: 't.in_flight' };

const sumOfTenders = (type: string, amount: string, when: string) =>
  `CASE WHEN ${when} THEN (SELECT sum(${amount}) FROM ${TENDERS} WHERE tender.type = '${type}') END`;
const taken = (type: string) => sumOfTenders(type, TAKEN, 'c."wasPaid"');
const givenBack = (type: string) =>
  `(SELECT sum(share.amount) FROM ${SHARES} WHERE share.type = '${type}' AND ${WAS_GIVEN_BACK})`;

export const FACTS: Record<string, FactSet> = {
  giftTenders: streamFacts({
    ...checkouts,
    labels: STORE,
    amounts: {
      taken: taken('gift_card'),
      sold: `CASE WHEN c."wasPaid" AND c.sold IS NOT NULL
             THEN (SELECT sum(card.amount) FROM json_to_recordset(c.sold) AS card (amount bigint)) END`,
      held: sumOfTenders('gift_card', 'tender.amount', `t.status IN ('authorized', 'requires_action')`),
    },
  }),
  cardTenders: streamFacts({
    ...checkouts,
    labels: [...STORE, 'c.currency'],
    amounts: { taken: taken('card'), held: sumOfTenders('card', 'tender.amount', `t.status = 'authorized'`) },
  }),
  // Few checkouts have an external tender, so the rest are spared from being parsed.
  externalPostings: streamFacts({
    prefix: 'chk',
    from: 'checkouts t',
    when: `t.state::text LIKE '%"external"%'`,
    labels: [...STORE, `t.state ->> 'currency'`],
    amounts: {
      external_clearing: `(SELECT ${taken('external')} FROM json_to_record(t.state) AS c ("wasPaid" boolean, tenders json))`,
    },
  }),

  giftRefunds: streamFacts({
    ...refunds,
    labels: STORE,
    amounts: { credited: givenBack('gift_card'), reclaimed: 'CASE WHEN r."failureCode" IS NULL THEN r.reclaim END' },
  }),
  cardRefunds: streamFacts({ ...refunds, labels: [...STORE, 'r.currency'], amounts: { refunded: givenBack('card') } }),
  externalRefundPostings: streamFacts({
    ...refunds,
    labels: [...STORE, 'r.currency'],
    amounts: { external_clearing: `-${givenBack('external')}` },
  }),
};
