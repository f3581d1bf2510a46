import type { Schemas } from '@holdfast/client';
import { Action } from '../kit/action';
import { CheckField, TextField, type Entries } from '../kit/fields';
import { List } from '../kit/list';
import { Page } from '../kit/page';
import { useApi, usePaths, useStore } from '../kit/scope';
import { Status, When } from '../kit/values';

export function sourceOf({ source, role }: Schemas['Account']): string {
  if (source.type === 'processor') return "The processor's record of card payments";
  const feed = source.type === 'bank' ? 'Polled from the bank' : 'Statement files';
  return role === 'settlement' ? `${feed}, matched with payouts` : feed;
}

export function Accounts() {
  const [api, store, pathOf] = [useApi(), useStore(), usePaths()];
  const accountOf = (entries: Entries): Schemas['CreateAccount'] => ({
    name: entries.text('name')!,
    currency: entries.text('currency')!,
    source: { type: 'statements' },
    role: entries.text('isSettlement') ? 'settlement' : undefined,
  });
  const add = (
    <Action
      name="Add an account"
      confirm="Add"
      look="primary"
      needs="own"
      run={(entries, once) => api.post('/v1/accounts', { body: accountOf(entries), ...once })}
    >
      <p>An account at your own bank, whose statement files you upload.</p>
      <TextField name="name" label="Name" required />
      <TextField name="currency" label="Currency" required maxLength={3} defaultValue={store.currency} />
      <CheckField name="isSettlement" label="Card payouts go to this account" />
    </Action>
  );
  return (
    <Page title="Transactions" about="What the banks say happened, by account." actions={add}>
      <List
        name="Accounts"
        route="/v1/accounts"
        columns={[
          { name: 'Account', cell: ({ name }) => name },
          { name: 'Status', cell: ({ status }) => <Status of={status === 'ok' ? 'up_to_date' : status} /> },
          { name: 'Source', isExtra: true, cell: sourceOf },
          { name: 'Currency', isExtra: true, cell: ({ currency }) => currency },
          { name: 'Last change', isExtra: true, cell: ({ changedAt }) => changedAt && <When time={changedAt} /> },
        ]}
        linkOf={({ id }) => pathOf('accounts', id)}
        empty={['No accounts yet']}
      />
    </Page>
  );
}
