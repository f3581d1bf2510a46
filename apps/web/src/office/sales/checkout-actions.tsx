import type { Schemas } from '@holdfast/client';
import { formatMoney } from '../../shell/format';
import { Action } from '../kit/action';
import { ChoiceField, MoneyField, TextField, type Entries } from '../kit/fields';
import { useApi } from '../kit/scope';
import { Capture, statusOutcome } from './capture';
import { tenderName } from './checkouts';
import { refundOutcome } from './refunds';

const refundableOf = ({ amountCaptured, amountRefunded }: { amountCaptured: number; amountRefunded: number }) =>
  amountCaptured - amountRefunded;

function refundOf(entries: Entries): Schemas['CreateCheckoutRefund'] {
  const [amount, index] = [entries.money('amount')!, entries.number('tender')];
  const tenders = index === undefined ? undefined : [{ index, amount }];
  return { amount, tenders, reason: entries.text('reason'), reference: entries.text('reference') };
}

export function CheckoutActions({ checkout }: { checkout: Schemas['Checkout'] }) {
  const api = useApi();
  const { id, status, amount, currency, tenders } = checkout;
  const path = { id };
  const refundable = refundableOf(checkout);
  const choices = tenders.map(
    (tender, index) =>
      [String(index), `${tenderName(tender)}, up to ${formatMoney(refundableOf(tender), currency)}`] as const,
  );
  return (
    <>
      <Action
        name="Refund"
        look="primary"
        needs="manage"
        when={status === 'completed' && refundable > 0}
        run={(entries, once) => api.post('/v1/checkouts/{id}/refunds', { path, body: refundOf(entries), ...once })}
        outcome={refundOutcome}
      >
        <MoneyField
          name="amount"
          label="Amount"
          required
          initial={refundable}
          max={amount}
          hint={`${formatMoney(refundable, currency)} can still be refunded.`}
        />
        {choices.length > 1 && (
          <ChoiceField
            name="tender"
            label="Give back to"
            options={[['', 'Gift cards first, then the rest'], ...choices]}
          />
        )}
        <TextField name="reason" label="Reason" />
        <TextField name="reference" label="Return number" hint="Each number is refunded once, whoever enters it." />
      </Action>
      <Capture route="/v1/checkouts/{id}/capture" of={checkout} />
      <Action
        name="Cancel checkout"
        look="danger"
        needs="sell"
        when={['authorized', 'requires_action', 'processing'].includes(status)}
        run={(_entries, once) => api.post('/v1/checkouts/{id}/cancel', { path, ...once })}
        outcome={statusOutcome}
      >
        <p>Every tender is given back. This cannot be undone.</p>
      </Action>
    </>
  );
}
