import type { Schemas } from '@holdfast/client';
import { Link } from 'wouter';
import { inspectorPath } from '../../shell/paths';
import { AMOUNT } from '../kit/columns';
import { Facts, Page, Section } from '../kit/page';
import { Loaded, useGet } from '../kit/queries';
import { useMay, usePaths, useStore } from '../kit/scope';
import { Table } from '../kit/table';
import { KeyName, label, Money, Reference, shortId, When } from '../kit/values';
import { CheckoutActions } from './checkout-actions';
import { statusOf, tenderName } from './checkouts';
import { RefundsOf } from './refunds';

/** Of all its events, the first that each request caused: the rest followed by themselves. */
function Changes({ id }: { id: string }) {
  const timeline = useGet('/v1/checkouts/{id}/timeline', { path: { id } });
  const isAsked = (event: Schemas['TimelineEvent'], index: number, events: Schemas['TimelineEvent'][]) =>
    event.cause.includes(' /v1/') &&
    !events.slice(0, index).some(({ traceId, cause }) => traceId === event.traceId && cause === event.cause);
  return (
    <Loaded query={timeline}>
      {({ data }) => (
        <Table
          name="Changes"
          rows={data.filter(isAsked).reverse()}
          columns={[
            { name: 'Change', cell: ({ type }) => label(type) },
            { name: 'By', cell: ({ actor }) => <KeyName id={actor} /> },
            { name: 'Date', isEnd: true, cell: ({ time }) => <When time={time} /> },
          ]}
        />
      )}
    </Loaded>
  );
}

function Tender({ tender }: { tender: Schemas['CheckoutTender'] }) {
  const pathOf = usePaths();
  const { giftCardId, paymentId, offline, failureCode } = tender;
  const href = giftCardId ? pathOf('gift-cards', giftCardId) : paymentId && pathOf('payments', paymentId);
  return (
    <>
      {href ? <Link href={href}>{tenderName(tender)}</Link> : tenderName(tender)}{' '}
      {offline && <span className="badge warn">Approved offline</span>}
      {failureCode && <span className="badge bad">{label(failureCode)}</span>}
    </>
  );
}

export function Checkout({ id }: { id: string }) {
  const [store, pathOf, maySeeBooks] = [useStore(), usePaths(), useMay('books')];
  const query = useGet('/v1/checkouts/{id}', { path: { id } });
  return (
    <Loaded query={query}>
      {(checkout) => (
        <Page
          title={checkout.reference ?? shortId(id)}
          status={statusOf(checkout)}
          back={['Checkouts', pathOf('checkouts')]}
          actions={
            <>
              <CheckoutActions checkout={checkout} />
              <Link className="button" href={inspectorPath(store.id, id)}>
                Inspect
              </Link>
            </>
          }
        >
          {checkout.status === 'failed' && (
            <p className="notice">
              {checkout.failureDetail ?? `${label(checkout.failureCode ?? 'failed')}.`} Nothing was kept.
            </p>
          )}
          <Facts
            kind="figures"
            of={{
              Total: <Money amount={checkout.amount} />,
              Captured: <Money amount={checkout.amountCaptured} />,
              Refunded: <Money amount={checkout.amountRefunded} />,
            }}
          />
          <Section title="Tenders">
            <Table
              name="Tenders"
              rows={checkout.tenders}
              columns={[
                { name: 'Tender', cell: (tender) => <Tender tender={tender} /> },
                AMOUNT,
                {
                  name: 'Captured',
                  isEnd: true,
                  isExtra: true,
                  cell: (tender) => <Money amount={tender.amountCaptured} />,
                },
                { name: 'Refunded', isEnd: true, cell: (tender) => <Money amount={tender.amountRefunded} /> },
              ]}
            />
          </Section>
          {!!checkout.issuedGiftCards?.length && (
            <Section title="Gift cards sold">
              <Table
                name="Gift cards sold"
                rows={checkout.issuedGiftCards}
                columns={[{ name: 'Card', cell: ({ last4 }) => `Gift card ${last4}` }, AMOUNT]}
                linkOf={(card) => pathOf('gift-cards', card.id)}
              />
            </Section>
          )}
          {checkout.amountCaptured > 0 && <RefundsOf route="/v1/checkouts/{id}/refunds" id={id} />}
          <Section title="Changes">
            <Changes id={id} />
          </Section>
          <Section title="Details">
            <Facts
              of={{
                Id: <code>{id}</code>,
                Made: <When time={checkout.createdAt} />,
                Location: checkout.location,
                Shopper: checkout.shopperId,
                Cart: checkout.cartId && <Reference id={checkout.cartId} />,
                'Capture before': checkout.captureBefore && <When time={checkout.captureBefore} />,
                'Approved by the till': checkout.approvedAt && <When time={checkout.approvedAt} />,
                'See also': maySeeBooks && (
                  <>
                    <Link href={`${pathOf('entries')}?correlationId=${id}`}>Ledger entries</Link>,{' '}
                    <Link href={`${pathOf('deliveries')}?resourceId=${id}`}>webhooks</Link>
                  </>
                ),
              }}
            />
          </Section>
        </Page>
      )}
    </Loaded>
  );
}
