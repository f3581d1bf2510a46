import type { Schemas } from '@holdfast/client';
import { WEBHOOK_TYPES, type WebhookType } from '@holdfast/contracts';
import { useLocation } from 'wouter';
import { Action } from '../kit/action';
import { CREATED_BY } from '../kit/columns';
import { CheckField, ChoiceField, TextField, type Entries } from '../kit/fields';
import { List } from '../kit/list';
import { Facts, Page, Section } from '../kit/page';
import { Loaded, useGet } from '../kit/queries';
import { useApi, usePaths } from '../kit/scope';
import { count, KeyName, Secret, Status, When } from '../kit/values';
import { DeliveryList } from './deliveries';

type WebhookEndpoint = Schemas['WebhookEndpoint'];

const statusOf = ({ enabled }: WebhookEndpoint) => (enabled ? 'enabled' : 'disabled');
const showSecret = ({ secret }: { secret: string }) => (
  <>
    <p>Your server verifies each webhook with this secret:</p>
    <Secret name="Signing secret" value={secret} />
  </>
);

function settingsOf(entries: Entries): Schemas['CreateWebhookEndpoint'] {
  const events = entries.texts<WebhookType>('events');
  return {
    url: entries.text('url')!,
    description: entries.text('description') ?? null,
    events: events.length > 0 ? events : null,
  };
}

function EndpointFields({ endpoint }: { endpoint?: WebhookEndpoint }) {
  return (
    <>
      <TextField name="url" label="URL" type="url" required defaultValue={endpoint?.url} />
      <TextField name="description" label="Description" defaultValue={endpoint?.description ?? ''} />
      <fieldset className="checks">
        <legend>Types (with none ticked, it takes all)</legend>
        {WEBHOOK_TYPES.map((type) => (
          <CheckField
            key={type}
            name="events"
            value={type}
            label={type}
            defaultChecked={endpoint?.events?.includes(type)}
          />
        ))}
      </fieldset>
    </>
  );
}

export function Endpoints() {
  const [api, pathOf] = [useApi(), usePaths()];
  const add = (
    <Action
      name="Add an endpoint"
      confirm="Add"
      look="primary"
      needs="own"
      run={(entries, once) => api.post('/v1/webhook-endpoints', { body: settingsOf(entries), ...once })}
      outcome={showSecret}
    >
      <EndpointFields />
    </Action>
  );
  return (
    <Page title="Webhook endpoints" actions={add}>
      <List
        name="Endpoints"
        route="/v1/webhook-endpoints"
        columns={[
          { name: 'URL', cell: ({ url }) => url },
          { name: 'Status', cell: (endpoint) => <Status of={statusOf(endpoint)} /> },
          { name: 'Description', isExtra: true, cell: ({ description }) => description },
          {
            name: 'Takes',
            isExtra: true,
            cell: ({ events }) => (events ? count(events.length, 'type') : 'Every type'),
          },
          CREATED_BY,
        ]}
        linkOf={({ id }) => pathOf('webhooks', id)}
        empty={[
          'No endpoints yet',
          'An endpoint is a URL of yours that is told of checkouts, refunds, gift cards and breaks.',
        ]}
      />
    </Page>
  );
}

function EndpointActions({ endpoint }: { endpoint: WebhookEndpoint }) {
  const [api, pathOf, [, navigate]] = [useApi(), usePaths(), useLocation()];
  const path = { id: endpoint.id };
  return (
    <>
      <Action
        name="Send a ping"
        confirm="Send"
        needs="manage"
        when={endpoint.enabled}
        run={(_entries, once) => api.post('/v1/webhook-endpoints/{id}/ping', { path, ...once })}
      >
        <p>A signed webhook of the type ping goes to this URL.</p>
      </Action>
      <Action
        name="Edit"
        confirm="Save"
        needs="own"
        run={(entries, once) =>
          api.patch('/v1/webhook-endpoints/{id}', {
            path,
            body: { ...settingsOf(entries), enabled: !!entries.text('enabled') },
            ...once,
          })
        }
      >
        <EndpointFields endpoint={endpoint} />
        <CheckField name="enabled" label="Enabled" defaultChecked={endpoint.enabled} />
      </Action>
      <Action
        name="Rotate secret"
        needs="own"
        run={(entries, once) =>
          api.post('/v1/webhook-endpoints/{id}/rotate-secret', {
            path,
            body: { overlapSeconds: entries.number('overlap') },
            ...once,
          })
        }
        outcome={showSecret}
      >
        <ChoiceField
          name="overlap"
          label="The old secret also signs"
          options={[
            ['86400', 'For a day'],
            ['604800', 'For a week'],
            ['0', 'No longer'],
          ]}
        />
      </Action>
      <Action
        name="Delete"
        look="danger"
        needs="own"
        run={(_entries, once) =>
          api.delete('/v1/webhook-endpoints/{id}', { path, ...once }).then(() => navigate(pathOf('webhooks')))
        }
      >
        <p>Nothing more is sent to it, not even what is pending. Its deliveries stay in the log.</p>
      </Action>
    </>
  );
}

export function Endpoint({ id }: { id: string }) {
  const pathOf = usePaths();
  const query = useGet('/v1/webhook-endpoints/{id}', { path: { id } });
  return (
    <Loaded query={query}>
      {(endpoint) => (
        <Page
          title={endpoint.description ?? new URL(endpoint.url).host}
          status={statusOf(endpoint)}
          back={['Webhook endpoints', pathOf('webhooks')]}
          actions={<EndpointActions endpoint={endpoint} />}
        >
          <Facts
            of={{
              URL: endpoint.url,
              Takes: endpoint.events?.join(', ') ?? 'Every type',
              Added: (
                <>
                  <When time={endpoint.createdAt} />, <KeyName id={endpoint.createdBy} />
                </>
              ),
              'Last changed': endpoint.updatedAt && (
                <>
                  <When time={endpoint.updatedAt} />, <KeyName id={endpoint.updatedBy} />
                </>
              ),
              'Old secret ends': endpoint.previousSecretExpiresAt && <When time={endpoint.previousSecretExpiresAt} />,
            }}
          />
          <Section title="Deliveries">
            <DeliveryList endpointId={id} />
          </Section>
        </Page>
      )}
    </Loaded>
  );
}
