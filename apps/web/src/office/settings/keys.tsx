import type { Schemas } from '@holdfast/client';
import { useSession } from '../../shell/session';
import { Action } from '../kit/action';
import { CREATED, CREATED_BY } from '../kit/columns';
import { ChoiceField, TextField } from '../kit/fields';
import { List } from '../kit/list';
import { Page } from '../kit/page';
import { useApi, useStore } from '../kit/scope';
import { KeyName, label, Secret, Status } from '../kit/values';

const ROLES = [
  ['viewer', 'Viewer: reads everything'],
  ['till', 'Till: sells and looks up'],
  ['support', 'Support: also refunds and manages gift cards'],
  ['owner', 'Owner: also manages keys and webhooks'],
] as const;

function Revoke({ id: keyId, storeId: id, name, revokedAt }: Schemas['ApiKey']) {
  const [api, session] = [useApi(), useSession()];
  return (
    <Action
      name="Revoke"
      title={`Revoke ${name}`}
      look="danger"
      isSmall
      needs="own"
      when={!revokedAt}
      run={(_entries, once) => api.delete('/v1/stores/{id}/keys/{keyId}', { path: { id, keyId }, ...once })}
    >
      <p>It stops working at once, and whoever signed in with it is signed out. This cannot be undone.</p>
      {session.keyId === keyId && <p className="notice">You are signed in with this key.</p>}
    </Action>
  );
}

export function Keys() {
  const [api, { id }] = [useApi(), useStore()];
  const issue = (
    <Action
      name="Issue a key"
      confirm="Issue"
      look="primary"
      needs="own"
      run={(entries, once) =>
        api.post('/v1/stores/{id}/keys', {
          path: { id },
          body: { name: entries.text('name'), role: entries.text<Schemas['IssueKey']['role']>('role')! },
          ...once,
        })
      }
      outcome={({ apiKey }) => <Secret name="New key" value={apiKey} />}
    >
      <TextField
        name="name"
        label="Name"
        required
        hint="Who or what holds it. It is shown beside each change that it makes."
      />
      <ChoiceField name="role" label="Role" options={ROLES} />
    </Action>
  );
  return (
    <Page title="Keys" about="A key calls the API, and signs a person in here." actions={issue}>
      <List
        name="Keys"
        route="/v1/stores/{id}/keys"
        id={id}
        columns={[
          {
            name: 'Name',
            cell: ({ name, role, last4 }) => (
              <>
                {name}
                <small>
                  {label(role)}, ends in <code>{last4}</code>
                </small>
              </>
            ),
          },
          {
            name: 'Status',
            cell: ({ revokedAt, revokedBy }) => (
              <>
                <Status of={revokedAt ? 'revoked' : 'active'} />
                {revokedBy && (
                  <small>
                    by <KeyName id={revokedBy} />
                  </small>
                )}
              </>
            ),
          },
          CREATED_BY,
          CREATED,
          { name: '', isEnd: true, cell: (key) => <Revoke {...key} /> },
        ]}
        empty={['No keys']}
      />
    </Page>
  );
}
