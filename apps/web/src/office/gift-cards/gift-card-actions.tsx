import type { Schemas } from '@holdfast/client';
import { formatMoney } from '../../shell/format';
import { Action } from '../kit/action';
import { MoneyField, TextField, type Entries } from '../kit/fields';
import { useApi } from '../kit/scope';
import { NewCard } from './gift-cards';

const REASON = <TextField name="reason" label="Reason" />;

const reasonOf = (entries: Entries) => ({ reason: entries.text('reason')! });
const amountOf = (entries: Entries) => ({ amount: entries.money('amount')!, ...reasonOf(entries) });

export function GiftCardActions({ card: { id, status, available, currency, funding } }: { card: Schemas['GiftCard'] }) {
  const api = useApi();
  const path = { id };
  return (
    <>
      <Action
        name="Load"
        needs="manage"
        when={status === 'active'}
        run={(entries, once) =>
          api.post('/v1/gift-cards/{id}/loads', { path, body: { ...amountOf(entries), funding }, ...once })
        }
      >
        <MoneyField name="amount" label="Amount" required />
        {REASON}
      </Action>
      <Action
        name="Adjust"
        needs="manage"
        when={status === 'active' || status === 'frozen'}
        run={(entries, once) => api.post('/v1/gift-cards/{id}/adjustments', { path, body: amountOf(entries), ...once })}
      >
        <MoneyField name="amount" label="Change" required min={-Infinity} hint="A minus sign takes value off." />
        <TextField name="reason" label="Reason" required />
      </Action>
      <Action
        name="Cash out"
        needs="manage"
        when={status === 'active' && available > 0}
        run={(entries, once) => api.post('/v1/gift-cards/{id}/cash-out', { path, body: amountOf(entries), ...once })}
        outcome={({ amount }) => <p>Pay the holder {formatMoney(amount, currency)}.</p>}
      >
        <MoneyField name="amount" label="Amount" required initial={available} />
        {REASON}
      </Action>
      <Action
        name="Change expiry"
        needs="manage"
        when={status !== 'replaced'}
        run={(entries, once) =>
          api.patch('/v1/gift-cards/{id}', {
            path,
            body: { expiresAt: entries.text('expiresAt') ?? null, ...reasonOf(entries) },
            ...once,
          })
        }
      >
        <TextField name="expiresAt" label="Last day of use" type="date" hint="Blank never expires." />
        {REASON}
      </Action>
      <Action
        name="Replace"
        needs="manage"
        when={status === 'active' || status === 'frozen'}
        run={(entries, once) => api.post('/v1/gift-cards/{id}/replace', { path, body: reasonOf(entries), ...once })}
        outcome={(card) => <NewCard card={card} />}
      >
        <p>The balance moves to a new card, and this code stops working.</p>
        {REASON}
      </Action>
      <Action
        name="Freeze"
        look="danger"
        needs="manage"
        when={status === 'active'}
        run={(entries, once) => api.post('/v1/gift-cards/{id}/freeze', { path, body: reasonOf(entries), ...once })}
      >
        <p>It keeps its balance, but cannot be spent until it is unfrozen.</p>
        {REASON}
      </Action>
      <Action
        name="Unfreeze"
        look="primary"
        needs="manage"
        when={status === 'frozen'}
        run={(entries, once) => api.post('/v1/gift-cards/{id}/unfreeze', { path, body: reasonOf(entries), ...once })}
      >
        {REASON}
      </Action>
    </>
  );
}
