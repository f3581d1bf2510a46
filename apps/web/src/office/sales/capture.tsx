import { inWords } from '../../shell/format';
import { Action } from '../kit/action';
import { MoneyField } from '../kit/fields';
import { useApi } from '../kit/scope';

export const statusOutcome = ({ status }: { status: string }) => <p>Its status is now {inWords(status)}.</p>;

interface CaptureProps {
  readonly route: `/v1/${'checkouts' | 'payments'}/{id}/capture`;
  readonly of: { readonly id: string; readonly status: string; readonly amount: number };
}

export function Capture({ route, of: { id, status, amount } }: CaptureProps) {
  const api = useApi();
  return (
    <Action
      name="Capture"
      look="primary"
      needs="sell"
      when={status === 'authorized'}
      run={(entries, once) => api.post(route, { path: { id }, body: { amount: entries.money('amount') }, ...once })}
      outcome={statusOutcome}
    >
      <MoneyField name="amount" label="Amount" required initial={amount} max={amount} hint="The rest is freed." />
    </Action>
  );
}
