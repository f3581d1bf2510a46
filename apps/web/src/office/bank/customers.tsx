import { Action } from '../kit/action';
import { CREATED } from '../kit/columns';
import { ChoiceField, TextField } from '../kit/fields';
import { List } from '../kit/list';
import { Page, Section } from '../kit/page';
import { Loaded, useGet } from '../kit/queries';
import { officePath, useApi } from '../kit/scope';
import { CARD_COLUMNS, IssueBankCard } from './bank-cards';
import { BANK, useBankOptions } from './banks';

export function Customers() {
  const [api, banks] = [useApi(), useBankOptions()];
  const add = (
    <Action
      name="Add a customer"
      confirm="Add"
      look="primary"
      needs="admin"
      run={(entries, once) =>
        api.post('/v1/bank/customers', {
          body: { name: entries.text('name')!, bankId: entries.text('bankId') },
          ...once,
        })
      }
    >
      <TextField name="name" label="Name" required />
      <ChoiceField name="bankId" label="Bank" options={banks} />
    </Action>
  );
  return (
    <Page title="Customers" about="People who hold cards at the simulated banks." actions={add}>
      <List
        name="Customers"
        route="/v1/bank/customers"
        filters={[
          { name: 'name', label: 'Name' },
          { name: 'bankId', label: 'Bank', options: banks },
        ]}
        columns={[{ name: 'Name', cell: ({ name }) => name }, { ...BANK, isExtra: false }, CREATED]}
        linkOf={({ id }) => officePath('customers', id)}
        empty={['No customers yet']}
      />
    </Page>
  );
}

export function Customer({ id }: { id: string }) {
  const query = useGet('/v1/bank/customers/{id}', { path: { id } });
  return (
    <Loaded query={query}>
      {(customer) => (
        <Page
          title={customer.name}
          about={BANK.cell(customer)}
          back={['Customers', officePath('customers')]}
          actions={<IssueBankCard customer={customer} />}
        >
          <Section title="Cards">
            <List
              name="Cards"
              route="/v1/bank/cards"
              only={{ customerId: id }}
              columns={CARD_COLUMNS}
              linkOf={(card) => officePath('bank-cards', card.id)}
              empty={['No cards yet']}
            />
          </Section>
        </Page>
      )}
    </Loaded>
  );
}
