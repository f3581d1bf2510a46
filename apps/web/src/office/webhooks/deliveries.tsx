import type { Schemas } from '@holdfast/client';
import { WEBHOOK_TYPES } from '@holdfast/contracts';
import { formatDuration, formatTime } from '../../shell/format';
import { Action } from '../kit/action';
import { CREATED, STATUS } from '../kit/columns';
import { DATES } from '../kit/filters';
import { List } from '../kit/list';
import { Facts, Page, Section } from '../kit/page';
import { Loaded, useGet } from '../kit/queries';
import { useApi, usePaths, useStore } from '../kit/scope';
import { Table } from '../kit/table';
import { KeyName, label, Reference, When } from '../kit/values';

const answerOf = (attempt?: Schemas['WebhookAttempt']) =>
  attempt && (attempt.error ?? `HTTP ${attempt.responseStatus}`);

export function DeliveryList({ endpointId }: { endpointId?: string }) {
  const pathOf = usePaths();
  return (
    <List
      name="Deliveries"
      route="/v1/webhook-deliveries"
      only={{ endpointId }}
      filters={[
        { name: 'status', label: 'Status', options: ['succeeded', 'pending', 'failed'] },
        { name: 'type', label: 'Type', options: [...WEBHOOK_TYPES, 'ping'].map((type) => [type, type] as const) },
        { name: 'resourceId', label: 'Checkout or card id' },
        ...DATES,
      ]}
      columns={[
        { name: 'Type', cell: ({ type }) => type },
        STATUS,
        { name: 'About', isExtra: true, cell: ({ resourceId }) => <Reference id={resourceId} /> },
        { name: 'Last answer', isExtra: true, cell: ({ attempts }) => answerOf(attempts.at(-1)) },
        CREATED,
        { name: 'Attempts', isEnd: true, isExtra: true, cell: ({ attemptCount }) => attemptCount },
      ]}
      linkOf={({ id }) => pathOf('deliveries', id)}
      empty={['No deliveries yet', 'Each webhook is logged here, with every attempt to send it.']}
    />
  );
}

export function Deliveries() {
  return (
    <Page title="Webhook deliveries">
      <DeliveryList />
    </Page>
  );
}

export function Delivery({ id }: { id: string }) {
  const [api, pathOf, { timeZone }] = [useApi(), usePaths(), useStore()];
  const query = useGet('/v1/webhook-deliveries/{id}', { path: { id } });
  const sendAgain = (
    <Action
      name="Send again"
      look="primary"
      needs="manage"
      run={(_entries, once) => api.post('/v1/webhook-deliveries/{id}/redeliver', { path: { id }, ...once })}
    >
      <p>It goes with the same webhook id, so a server that has handled it can tell.</p>
    </Action>
  );
  return (
    <Loaded query={query}>
      {(delivery) => (
        <Page
          title={delivery.type}
          status={delivery.status}
          back={['Webhook deliveries', pathOf('deliveries')]}
          actions={sendAgain}
        >
          <Facts
            of={{
              'Webhook id': <code>{delivery.webhookId}</code>,
              Endpoint: <Reference id={delivery.endpointId} />,
              About: <Reference id={delivery.resourceId} />,
              'Next attempt': delivery.nextAttemptAt && <When time={delivery.nextAttemptAt} />,
              'Given up because': delivery.failureReason && label(delivery.failureReason),
              'Sent again by': delivery.redeliveredBy && <KeyName id={delivery.redeliveredBy} />,
            }}
          />
          {delivery.attempts.length > 0 && (
            <Section title="Attempts">
              <Table
                name="Attempts"
                rows={delivery.attempts.toReversed()}
                columns={[
                  { name: 'Answer', cell: answerOf },
                  { name: 'Date', cell: ({ startedAt }) => formatTime(startedAt, timeZone) },
                  { name: 'Took', isEnd: true, isExtra: true, cell: ({ durationMs }) => formatDuration(durationMs) },
                ]}
              />
            </Section>
          )}
          <Section title="Body">
            <pre className="panel">{JSON.stringify(delivery.body, null, 2)}</pre>
          </Section>
        </Page>
      )}
    </Loaded>
  );
}
