import type { Schemas } from '@holdfast/client';
import { FUNDINGS, type Funding } from '@holdfast/contracts';
import { Link, useLocation } from 'wouter';
import { formatMoney } from '../../shell/format';
import { Action } from '../kit/action';
import { CREATED, CREATED_BY, STATUS } from '../kit/columns';
import { ChoiceField, MoneyField, TextField, type Entries } from '../kit/fields';
import { DATES } from '../kit/filters';
import { List } from '../kit/list';
import { Page } from '../kit/page';
import { useApi, usePaths, useStore } from '../kit/scope';
import { label, Money, Secret } from '../kit/values';

export function NewCard({ card }: { card: Schemas['NewGiftCard'] }) {
  const pathOf = usePaths();
  return (
    <>
      <p>
        The <Link href={pathOf('gift-cards', card.id)}>new card</Link> holds {formatMoney(card.balance, card.currency)}.
        Its code is:
      </p>
      <Secret name="Gift card code" value={card.code} />
    </>
  );
}

function IssueCard() {
  const [api, { currency }] = [useApi(), useStore()];
  const cardOf = (entries: Entries): Schemas['IssueGiftCard'] => ({
    amount: entries.money('amount')!,
    currency,
    funding: entries.text<Funding>('funding'),
    expiresAt: entries.text('expiresAt'),
    reference: entries.text('reference'),
    code: entries.text('code'),
  });
  return (
    <Action
      name="Issue a gift card"
      confirm="Issue"
      look="primary"
      needs="manage"
      run={(entries, once) => api.post('/v1/gift-cards', { body: cardOf(entries), ...once })}
      outcome={(card) => <NewCard card={card} />}
    >
      <MoneyField name="amount" label="Amount" required />
      <ChoiceField
        name="funding"
        label="Kind"
        options={FUNDINGS}
        hint="The books keep sold, given and credited value apart."
      />
      <TextField name="expiresAt" label="Last day of use" type="date" hint="Blank never expires." />
      <TextField name="reference" label="Reference" hint="Such as a customer or a campaign." />
      <TextField name="code" label="Printed code" hint="Only for a card that is printed already." />
    </Action>
  );
}

/** A code is a secret, so it goes in a form's body and never in the page's URL. */
function FindCard() {
  const [api, pathOf, [, navigate]] = [useApi(), usePaths(), useLocation()];
  async function find(entries: Entries): Promise<void> {
    const { id } = await api.post('/v1/gift-cards/lookup', {
      body: { code: entries.text('code')!, pin: entries.text('pin') },
    });
    navigate(pathOf('gift-cards', id));
  }
  return (
    <Action name="Find by code" confirm="Find" needs="read" run={find}>
      <TextField name="code" label="Code" required />
      <TextField name="pin" label="PIN" hint="If the card has one." />
    </Action>
  );
}

export function GiftCards() {
  const pathOf = usePaths();
  return (
    <Page
      title="Gift cards"
      actions={
        <>
          <IssueCard />
          <FindCard />
        </>
      }
    >
      <List
        name="Gift cards"
        route="/v1/gift-cards"
        filters={[
          { name: 'last4', label: 'Last four' },
          { name: 'reference', label: 'Reference' },
          { name: 'status', label: 'Status', options: ['active', 'frozen', 'expired', 'replaced'] },
          { name: 'funding', label: 'Kind', options: FUNDINGS },
          ...DATES,
          { name: 'importId', label: 'Import', kind: 'linked' },
        ]}
        columns={[
          { name: 'Card', cell: ({ last4 }) => `•••• ${last4}` },
          STATUS,
          { name: 'Kind', isExtra: true, cell: ({ funding }) => label(funding) },
          { name: 'Reference', isExtra: true, cell: ({ reference }) => reference },
          CREATED_BY,
          CREATED,
          { name: 'Balance', isEnd: true, cell: ({ balance }) => <Money amount={balance} /> },
        ]}
        linkOf={({ id }) => pathOf('gift-cards', id)}
        empty={['No gift cards yet', 'Issue one, or import the cards that you have already sold.']}
      />
    </Page>
  );
}
