import type { Schemas } from '@holdfast/client';
import { AMOUNT, CREATED, STATUS } from '../kit/columns';
import { DATES } from '../kit/filters';
import { List } from '../kit/list';
import { Facts, Page } from '../kit/page';
import { Loaded, useGet } from '../kit/queries';
import { usePaths } from '../kit/scope';
import type { Column } from '../kit/table';
import { label, Money, shortId, When } from '../kit/values';

const COLUMNS: readonly Column<Schemas['Payment']>[] = [
  { name: 'Payment', cell: ({ reference, id }) => reference ?? shortId(id) },
  STATUS,
  {
    name: 'Note',
    isExtra: true,
    cell: ({ failureCode, offline }) => (failureCode ? label(failureCode) : offline && 'Approved offline'),
  },
  CREATED,
  AMOUNT,
];

export function Payments() {
  const pathOf = usePaths();
  return (
    <Page title="Card payments" about="The card's share of each checkout, and payments made without one.">
      <List
        name="Payments"
        route="/v1/payments"
        filters={[
          { name: 'reference', label: 'Reference' },
          {
            name: 'status',
            label: 'Status',
            options: [
              'captured',
              'declined',
              'authorized',
              'pending',
              'unknown',
              'requires_action',
              'queued',
              'voided',
            ],
          },
          ...DATES,
        ]}
        columns={COLUMNS}
        linkOf={({ id }) => pathOf('payments', id)}
        empty={['No card payments yet', 'They appear here as they happen.']}
      />
    </Page>
  );
}

export function OfflineQueue() {
  const pathOf = usePaths();
  const queue = useGet('/v1/offline/queue', {});
  return (
    <Page
      title="Offline queue"
      about="Payments approved without the bank. They are played back when it answers again, and it may still reject them."
    >
      <Loaded query={queue}>
        {({ depth, exposure, totalLimit, oldestApprovedAt, amountLost }) => (
          <Facts
            kind="figures"
            of={{
              Waiting: depth,
              'At risk': <Money amount={exposure} />,
              Limit: totalLimit === null ? 'Off' : <Money amount={totalLimit} />,
              Oldest: oldestApprovedAt && <When time={oldestApprovedAt} />,
              'Lost so far': <Money amount={amountLost} />,
            }}
          />
        )}
      </Loaded>
      <List
        name="Offline payments"
        route="/v1/payments"
        only={{ offline: true }}
        filters={[
          {
            name: 'status',
            label: 'Status',
            options: [['queued', 'Waiting'], ['captured', 'Collected'], ['declined', 'Rejected'], 'voided'],
          },
          ...DATES,
        ]}
        columns={COLUMNS}
        linkOf={({ id }) => pathOf('payments', id)}
        empty={['Nothing has been approved offline']}
      />
    </Page>
  );
}
