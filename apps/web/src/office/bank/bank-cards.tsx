import type { Schemas } from '@holdfast/client';
import { isCurrency } from '@holdfast/money';
import { useState } from 'react';
import { Link } from 'wouter';
import { Action } from '../kit/action';
import { AMOUNT, CREATED, STATUS } from '../kit/columns';
import { CheckField, ChoiceField, MoneyField, TextField, type Entries } from '../kit/fields';
import { List } from '../kit/list';
import { Facts, Page, Section } from '../kit/page';
import { Loaded, useGet } from '../kit/queries';
import { officePath, useApi } from '../kit/scope';
import type { Column } from '../kit/table';
import { Money, Status, When } from '../kit/values';
import { BANK, useBankOptions } from './banks';

export const CARD_COLUMNS: readonly Column<Schemas['BankCard']>[] = [
  { name: 'Holder', cell: ({ holder }) => holder },
  STATUS,
  BANK,
  CREATED,
  {
    name: 'Available',
    isEnd: true,
    cell: ({ available, currency }) => <Money amount={available} currency={currency} />,
  },
];

export function IssueBankCard({ customer }: { customer?: Schemas['BankCustomer'] }) {
  const [api, banks] = [useApi(), useBankOptions()];
  const [currency, setCurrency] = useState('USD');
  const cardOf = (entries: Entries): Schemas['CreateBankCard'] => ({
    holder: entries.text('holder')!,
    currency: entries.text('currency')!,
    balance: entries.money('balance')!,
    bankId: entries.text('bankId'),
    customerId: customer?.id,
    challenge: !!entries.text('challenge'),
  });
  return (
    <Action
      name="Issue a card"
      confirm="Issue"
      look="primary"
      needs="admin"
      run={(entries, once) => api.post('/v1/bank/cards', { body: cardOf(entries), ...once })}
      outcome={({ token }) => (
        <p>
          To pay with it, send the token <code>{token}</code>.
        </p>
      )}
    >
      <TextField name="holder" label="Holder" required defaultValue={customer?.name} />
      {!customer && <ChoiceField name="bankId" label="Bank" options={banks} />}
      <TextField
        name="currency"
        label="Currency"
        required
        maxLength={3}
        value={currency}
        onChange={({ target }) => setCurrency(target.value.toUpperCase())}
      />
      {isCurrency(currency) && <MoneyField name="balance" label="Balance" currency={currency} min={0} required />}
      <CheckField name="challenge" label="Ask for 3-D Secure at each payment" />
    </Action>
  );
}

export function BankCards() {
  const banks = useBankOptions();
  return (
    <Page title="Bank cards" actions={<IssueBankCard />}>
      <List
        name="Bank cards"
        route="/v1/bank/cards"
        filters={[
          { name: 'holder', label: 'Holder' },
          { name: 'status', label: 'Status', options: ['active', 'lost', 'stolen'] },
          { name: 'bankId', label: 'Bank', options: banks },
        ]}
        columns={CARD_COLUMNS}
        linkOf={({ id }) => officePath('bank-cards', id)}
        empty={['No cards yet', 'Issue one to get a token to pay with.']}
      />
    </Page>
  );
}

function Report({ id, status }: Schemas['BankCard']) {
  const api = useApi();
  return (
    <Action
      name="Report lost or stolen"
      confirm="Report"
      look="danger"
      needs="admin"
      when={status === 'active'}
      run={(entries, once) =>
        api.post('/v1/bank/cards/{id}/report', {
          path: { id },
          body: { reason: entries.text<'lost' | 'stolen'>('reason')! },
          ...once,
        })
      }
    >
      <ChoiceField
        name="reason"
        label="The card was"
        options={['lost', 'stolen']}
        hint="It is declined from now on. This cannot be undone."
      />
    </Action>
  );
}

export function BankCard({ id }: { id: string }) {
  const query = useGet('/v1/bank/cards/{id}', { path: { id } });
  const hasNotices = !!useGet('/v1/bank/cards/{id}/notices', { path: { id }, query: { limit: 1 } }).data?.data.length;
  return (
    <Loaded query={query}>
      {(card) => {
        const money = (amount: number, isSigned = false) => (
          <Money amount={amount} currency={card.currency} isSigned={isSigned} />
        );
        return (
          <Page
            title={card.holder}
            status={card.status}
            back={['Bank cards', officePath('bank-cards')]}
            actions={<Report {...card} />}
          >
            <Facts
              kind="figures"
              of={{
                Available: money(card.available),
                Held: money(card.held),
                Balance: money(card.balance),
                'Credit limit': card.creditLimit > 0 && money(card.creditLimit),
              }}
            />
            <Facts
              of={{
                Token: <code>{card.token}</code>,
                Bank: BANK.cell(card),
                Customer: card.customerId && (
                  <Link href={officePath('customers', card.customerId)}>All their cards</Link>
                ),
                '3-D Secure': card.challenge && 'At each payment',
              }}
            />
            {hasNotices && (
              <Section title="Over-limit notices">
                <List
                  name="Notices"
                  route="/v1/bank/cards/{id}/notices"
                  id={id}
                  cursorName="notices"
                  columns={[
                    { ...CREATED, isExtra: false },
                    AMOUNT,
                    { name: 'Over by', isEnd: true, cell: ({ overLimitBy }) => money(overLimitBy) },
                  ]}
                  empty={['No notices']}
                />
              </Section>
            )}
            <Section title="Transactions">
              <List
                name="Transactions"
                route="/v1/bank/cards/{id}/transactions"
                id={id}
                columns={[
                  {
                    name: 'Description',
                    cell: ({ description, pending }) => (
                      <>
                        {description} {pending && <Status of="pending" />}
                      </>
                    ),
                  },
                  { name: 'Date', isExtra: true, cell: ({ bookedAt }) => <When time={bookedAt} /> },
                  { name: 'Amount', isEnd: true, cell: ({ amount }) => money(amount, true) },
                ]}
                empty={['No transactions']}
              />
            </Section>
          </Page>
        );
      }}
    </Loaded>
  );
}
