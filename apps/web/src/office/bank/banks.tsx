import type { Schemas } from '@holdfast/client';
import { useSession } from '../../shell/session';
import { Action } from '../kit/action';
import { useBanks } from '../kit/directory';
import { ChoiceField, TextField } from '../kit/fields';
import { List } from '../kit/list';
import { Page } from '../kit/page';
import { useGet } from '../kit/queries';
import { officePath, useApi } from '../kit/scope';
import type { Column } from '../kit/table';
import { shortId, Status } from '../kit/values';

const MODES = [
  ['normal', 'Normal'],
  ['slow', 'Slow'],
  ['flaky', 'Flaky: fails half of its requests'],
  ['drop_replies', 'Does the work, but answers nothing'],
  ['down', 'Down: does nothing'],
] as const;

const BREAKER_WORDS = { closed: 'Closed', open: 'Open: calls are held back', half_open: 'Half open: trying the bank' };

export function useBankOptions(): [id: string, name: string][] {
  return useBanks().data?.map(({ id, name }): [string, string] => [id, name]) ?? [];
}

function BankName({ id }: { id: string }) {
  return useBanks().data?.find((bank) => bank.id === id)?.name ?? shortId(id);
}

export const BANK: Column<{ bankId: string }> = {
  name: 'Bank',
  isExtra: true,
  cell: ({ bankId }) => <BankName id={bankId} />,
};

function SetMode({ id: bankId, name, faults }: Schemas['Bank']) {
  const [api, { sandbox }] = [useApi(), useSession()];
  return (
    <Action
      name="Set mode"
      title={name}
      isSmall
      needs="admin"
      when={sandbox}
      run={(entries) =>
        api.put('/v1/sandbox/bank', { body: { bankId, mode: entries.text<typeof faults.mode>('mode')! } })
      }
    >
      <ChoiceField name="mode" label="Mode" options={MODES} defaultValue={faults.mode} />
    </Action>
  );
}

export function Banks() {
  const api = useApi();
  const breakers = useGet('/v1/breakers', {}).data?.data;
  const breakerOf = (id: string) =>
    breakers && BREAKER_WORDS[breakers.find(({ bankId }) => bankId === id)?.state ?? 'closed'];
  const add = (
    <Action
      name="Add a bank"
      confirm="Add"
      look="primary"
      needs="admin"
      run={(entries, once) => api.post('/v1/bank/banks', { body: { name: entries.text('name')! }, ...once })}
    >
      <TextField name="name" label="Name" required />
    </Action>
  );
  return (
    <Page title="Banks" about="Simulated institutions. No real money is in them." actions={add}>
      <List
        name="Banks"
        route="/v1/bank/banks"
        columns={[
          { name: 'Name', cell: ({ name }) => name },
          { name: 'Mode', cell: ({ faults }) => <Status of={faults.mode} /> },
          { name: 'Breaker', isExtra: true, cell: ({ id }) => breakerOf(id) },
          { name: 'Fee', isExtra: true, isEnd: true, cell: ({ feeBasisPoints }) => `${feeBasisPoints / 100}%` },
          { name: '', isEnd: true, cell: (bank) => <SetMode {...bank} /> },
        ]}
        linkOf={({ id }) => `${officePath('bank-cards')}?bankId=${id}`}
        empty={['No banks']}
      />
    </Page>
  );
}
