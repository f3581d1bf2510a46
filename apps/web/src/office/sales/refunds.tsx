import { formatMoney, inWords } from '../../shell/format';
import { AMOUNT, CREATED, CREATED_BY, STATUS } from '../kit/columns';
import { DATES } from '../kit/filters';
import { List } from '../kit/list';
import { Page, Section } from '../kit/page';
import { usePaths } from '../kit/scope';
import type { Column } from '../kit/table';
import { shortId } from '../kit/values';

interface Refund {
  id: string;
  amount: number;
  currency: string;
  status: 'pending' | 'succeeded' | 'failed' | 'partially_failed';
  reference?: string;
  reason?: string;
  failureCode?: string;
  createdAt: string;
  createdBy?: string;
}

const REFUND_COLUMNS: readonly Column<Refund>[] = [
  { name: 'Refund', cell: ({ reference, id }) => reference ?? shortId(id) },
  STATUS,
  { name: 'Reason', isExtra: true, cell: ({ reason }) => reason },
  CREATED_BY,
  CREATED,
  AMOUNT,
];

export function refundOutcome({ status, amount, currency, failureCode = 'no reason given' }: Refund) {
  const money = formatMoney(amount, currency);
  if (status === 'succeeded') return <p>{money} was refunded.</p>;
  if (status === 'pending')
    return <p>The refund of {money} is waiting for the bank. It will finish by itself, so do not make it again.</p>;
  const what = status === 'failed' ? 'Nothing was refunded' : `Only part of ${money} was refunded`;
  return (
    <p className="notice">
      {what}: {inWords(failureCode)}.
    </p>
  );
}

export function Refunds() {
  const pathOf = usePaths();
  return (
    <Page title="Refunds">
      <List
        name="Refunds"
        route="/v1/refunds"
        filters={[
          { name: 'status', label: 'Status', options: ['succeeded', 'pending', 'failed', 'partially_failed'] },
          ...DATES,
        ]}
        columns={REFUND_COLUMNS}
        linkOf={({ checkoutId }) => pathOf('checkouts', checkoutId)}
        empty={['No refunds yet', 'Open a checkout to refund it.']}
      />
    </Page>
  );
}

export function RefundsOf({ route, id }: { route: `/v1/${'checkouts' | 'payments'}/{id}/refunds`; id: string }) {
  return (
    <Section title="Refunds">
      <List name="Refunds" route={route} id={id} columns={REFUND_COLUMNS} empty={['No refunds']} />
    </Section>
  );
}
