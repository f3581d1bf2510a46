import { Action } from '../kit/action';
import { CREATED } from '../kit/columns';
import { TextField, type Entries } from '../kit/fields';
import { List } from '../kit/list';
import { Page } from '../kit/page';
import { officePath, useApi } from '../kit/scope';
import { Secret } from '../kit/values';

const storeOf = (entries: Entries) => ({
  name: entries.text('name')!,
  currency: entries.text('currency')!,
  timeZone: entries.text('timeZone'),
});

export function Stores() {
  const api = useApi();
  const open = (
    <Action
      name="Open a store"
      confirm="Open"
      look="primary"
      needs="admin"
      run={(entries, once) => api.post('/v1/stores', { body: storeOf(entries), ...once })}
      outcome={({ apiKey }) => (
        <>
          <p>Its first key has the role owner:</p>
          <Secret name="New key" value={apiKey} />
        </>
      )}
    >
      <TextField name="name" label="Name" required />
      <TextField
        name="currency"
        label="Currency"
        required
        maxLength={3}
        hint="Such as USD. It cannot be changed later."
      />
      <TextField
        name="timeZone"
        label="Time zone"
        defaultValue={new Intl.DateTimeFormat().resolvedOptions().timeZone}
      />
    </Action>
  );
  return (
    <Page title="Stores" actions={open}>
      <List
        name="Stores"
        route="/v1/stores"
        columns={[
          { name: 'Name', cell: ({ name }) => name },
          { name: 'Currency', cell: ({ currency }) => currency },
          { name: 'Time zone', isExtra: true, cell: ({ timeZone }) => timeZone },
          {
            name: 'Processor',
            isExtra: true,
            cell: ({ processor }) => (processor === 'bank' ? 'Simulated bank' : 'Stripe'),
          },
          { name: 'Offline approval', isExtra: true, cell: ({ offline }) => (offline ? 'On' : 'Off') },
          CREATED,
        ]}
        linkOf={({ id }) => officePath(id)}
        empty={['No stores yet', 'A store is a merchant, with its own gift cards, books and keys.']}
      />
    </Page>
  );
}
