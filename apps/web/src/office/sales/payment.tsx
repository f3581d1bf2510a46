import type { Schemas } from '@holdfast/client';
import { Link } from 'wouter';
import { inspectorPath } from '../../shell/paths';
import { Action } from '../kit/action';
import { MoneyField, TextField } from '../kit/fields';
import { Facts, Page, Section } from '../kit/page';
import { Loaded, useGet } from '../kit/queries';
import { useApi, usePaths, useStore } from '../kit/scope';
import { KeyName, label, Money, shortId, When } from '../kit/values';
import { Capture, statusOutcome } from './capture';
import { RefundsOf, refundOutcome } from './refunds';

function PaymentActions({ payment }: { payment: Schemas['Payment'] }) {
  const { id, status, amount, amountRefundable } = payment;
  const api = useApi();
  const path = { id };
  return (
    <>
      <Action
        name="Refund"
        look="primary"
        needs="manage"
        when={amountRefundable > 0}
        run={(entries, once) =>
          api.post('/v1/payments/{id}/refunds', {
            path,
            body: { amount: entries.money('amount')!, reason: entries.text('reason') },
            ...once,
          })
        }
        outcome={refundOutcome}
      >
        <MoneyField name="amount" label="Amount" required initial={amountRefundable} max={amount} />
        <TextField name="reason" label="Reason" />
      </Action>
      <Capture route="/v1/payments/{id}/capture" of={payment} />
      <Action
        name="Void"
        look="danger"
        needs="sell"
        when={status === 'authorized'}
        run={(_entries, once) => api.post('/v1/payments/{id}/void', { path, ...once })}
        outcome={statusOutcome}
      >
        <p>The hold on the card is freed. This cannot be undone.</p>
      </Action>
    </>
  );
}

export function Payment({ id }: { id: string }) {
  const [store, pathOf] = [useStore(), usePaths()];
  const query = useGet('/v1/payments/{id}', { path: { id } });
  return (
    <Loaded query={query}>
      {(payment) => (
        <Page
          title={payment.reference ?? shortId(id)}
          status={payment.status}
          about={payment.checkoutId && 'This payment is changed only through its checkout.'}
          back={['Card payments', pathOf('payments')]}
          actions={
            <>
              {payment.checkoutId ? (
                <Link className="button primary" href={pathOf('checkouts', payment.checkoutId)}>
                  Open its checkout
                </Link>
              ) : (
                <PaymentActions payment={payment} />
              )}
              <Link className="button" href={inspectorPath(store.id, payment.checkoutId ?? id)}>
                Inspect
              </Link>
            </>
          }
        >
          {payment.failureCode && <p className="notice">{payment.failureDetail ?? label(payment.failureCode)}</p>}
          {payment.reversalRefused && (
            <p className="notice">The bank would not give this capture back, so the shopper is owed it.</p>
          )}
          <Facts
            kind="figures"
            of={{
              Amount: <Money amount={payment.amount} />,
              Captured: <Money amount={payment.amountCaptured} />,
              Refunded: <Money amount={payment.amountRefunded} />,
            }}
          />
          {payment.paid && <RefundsOf route="/v1/payments/{id}/refunds" id={id} />}
          <Section title="Details">
            <Facts
              of={{
                Id: <code>{id}</code>,
                Made: <When time={payment.createdAt} />,
                By: payment.createdBy && <KeyName id={payment.createdBy} />,
                Processor: label(payment.processor),
                "Processor's reference": payment.processorReference,
                "Processor's reason": payment.processorCode,
                'Fraud score': payment.fraudScore,
                'Refused by the check': payment.riskCheck && label(payment.riskCheck),
                'Capture before': payment.captureBefore && <When time={payment.captureBefore} />,
                'Approved offline by': payment.offlineApproval && label(payment.offlineApproval.approvedBy),
                'Collect before': payment.status === 'queued' && payment.offlineApproval && (
                  <When time={payment.offlineApproval.collectBefore} />
                ),
                Lost: !!payment.offlineApproval?.amountLost && <Money amount={payment.offlineApproval.amountLost} />,
              }}
            />
          </Section>
        </Page>
      )}
    </Loaded>
  );
}
