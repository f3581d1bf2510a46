import type { Schemas } from '@holdfast/client';
import { AMOUNT, CREATED, CREATED_BY } from '../kit/columns';
import { DATES } from '../kit/filters';
import { List } from '../kit/list';
import { Page } from '../kit/page';
import { usePaths } from '../kit/scope';
import type { Column } from '../kit/table';
import { label, shortId, Status } from '../kit/values';

type Checkout = Schemas['Checkout'];

export function tenderName({ type, last4, method }: Schemas['CheckoutTender']): string {
  if (type === 'gift_card') return last4 ? `Gift card ${last4}` : 'Gift card';
  return type === 'card' ? 'Bank card' : label(method ?? type);
}

export function statusOf({ status, amountCaptured, amountRefunded }: Checkout): string {
  if (status !== 'completed' || amountRefunded === 0) return status;
  return amountRefunded < amountCaptured ? 'partly_refunded' : 'refunded';
}

export const CHECKOUT_COLUMNS: readonly Column<Checkout>[] = [
  { name: 'Order', cell: ({ reference, id }) => reference ?? shortId(id) },
  { name: 'Status', cell: (checkout) => <Status of={statusOf(checkout)} /> },
  { name: 'Tenders', isExtra: true, cell: ({ tenders }) => tenders.map(tenderName).join(' + ') },
  CREATED_BY,
  CREATED,
  AMOUNT,
];

export function Checkouts() {
  const pathOf = usePaths();
  return (
    <Page title="Checkouts">
      <List
        name="Checkouts"
        route="/v1/checkouts"
        filters={[
          { name: 'reference', label: 'Order reference' },
          { name: 'last4', label: 'Last four' },
          { name: 'amount', label: 'Amount', kind: 'money' },
          {
            name: 'status',
            label: 'Status',
            options: ['completed', 'failed', 'authorized', 'processing', 'requires_action', 'canceled'],
          },
          ...DATES,
        ]}
        columns={CHECKOUT_COLUMNS}
        linkOf={({ id }) => pathOf('checkouts', id)}
        empty={['No checkouts yet', 'They appear here as they happen.']}
      />
    </Page>
  );
}
