import type { RecordedEvent } from '@holdfast/contracts';
import { useQuery } from '@tanstack/react-query';
import { Link, Redirect } from 'wouter';
import { clientFor, hasStatus, holdfast } from '../shell/api';
import { formatMoney, formatTime, inWords } from '../shell/format';
import { inspectorPath } from '../shell/paths';
import { useInstallation, useSession } from '../shell/session';
import { Empty, Failed, Loading } from '../shell/states';
import { useLiveRefresh } from '../shell/use-live-refresh';
import { useTitle } from '../shell/use-title';
import { CheckoutBadge } from './checkout-badge';
import './inspector.css';
import { LedgerEntries } from './ledger-entries';
import { repeatsIn } from './repeats';
import { Steps } from './steps';

const RETRY_MISSING_MS = 2000;

async function findSale(storeId: string, id: string) {
  const api = clientFor(storeId);
  const path = { id };
  const [store, sale, timeline] = await Promise.all([
    holdfast.get('/v1/stores/{id}', { path: { id: storeId } }),
    id.startsWith('pay_') ? api.get('/v1/payments/{id}', { path }) : api.get('/v1/checkouts/{id}', { path }),
    api.get(id.startsWith('pay_') ? '/v1/payments/{id}/timeline' : '/v1/checkouts/{id}/timeline', { path }),
  ]);
  return { store, sale, events: timeline.data as RecordedEvent[], unavailable: timeline.unavailable };
}

function Traces({ events }: { events: readonly RecordedEvent[] }) {
  const jaegerUrl = useInstallation().data?.jaegerUrl?.replace(/\/$/, '');
  return (
    <>
      {[...new Set(events.map(({ traceId }) => traceId))].map((traceId) => (
        <p key={traceId}>
          <code>{traceId}</code>{' '}
          {jaegerUrl && (
            <a href={`${jaegerUrl}/trace/${traceId}`} target="_blank" rel="noreferrer">
              Open in Jaeger
            </a>
          )}
        </p>
      ))}
      {!jaegerUrl && (
        <p className="muted">
          For a link to Jaeger, start with <code>--jaeger</code> or set <code>HOLDFAST_JAEGER_URL</code>.
        </p>
      )}
    </>
  );
}

export function Inspector({ storeId, id }: { storeId: string; id: string }) {
  const { may } = useSession();
  const { data, error, refetch } = useQuery({
    queryKey: ['inspector', id, storeId],
    queryFn: () => findSale(storeId, id),
    refetchInterval: ({ state }) => (state.data?.unavailable.length ? RETRY_MISSING_MS : false),
  });
  useLiveRefresh(['inspector', id], ({ correlationId }) => correlationId === id);
  useTitle('Inspector');

  if (hasStatus(error, 404)) return <Empty title="There is no such payment">It may belong to another store.</Empty>;
  if (!data) return error ? <Failed error={error} retry={refetch} /> : <Loading />;
  const { store, sale, events, unavailable } = data;
  const isCheckout = 'tenders' in sale;
  if (!isCheckout && sale.checkoutId) return <Redirect to={inspectorPath(storeId, sale.checkoutId)} replace />;
  const repeats = repeatsIn(events);

  return (
    <div className="inspector">
      <header>
        <div>
          <h1>
            {formatMoney(sale.amount, sale.currency)} at {store.name}{' '}
            {isCheckout ? <CheckoutBadge checkout={sale} /> : <span className="badge">{inWords(sale.status)}</span>}
          </h1>
          <p className="muted">
            {formatTime(sale.createdAt)} · {sale.reference && `${sale.reference} · `}
            <code>{id}</code>
          </p>
        </div>
        <Link className="button" href={`/office/${storeId}/${isCheckout ? 'checkouts' : 'payments'}/${id}`}>
          Open in the back office
        </Link>
      </header>
      <section className="panel" aria-labelledby="steps">
        <h2 id="steps">From counter to bank and back</h2>
        {unavailable.length > 0 && (
          <p className="notice" role="alert">
            Steps may be missing, because these services did not answer: {unavailable.join(', ')}.
          </p>
        )}
        <Steps events={events} currency={sale.currency} />
      </section>
      <aside>
        <section className="panel" aria-labelledby="entries">
          <h2 id="entries">Ledger entries</h2>
          {may.includes('books') ? (
            <LedgerEntries storeId={storeId} id={id} />
          ) : (
            <p className="muted">Your key may not read the books.</p>
          )}
        </section>
        <section className="panel" aria-labelledby="repeats">
          <h2 id="repeats">Retries and replays</h2>
          {repeats.length === 0 && <p>No retry or playback is on record.</p>}
          {repeats.map((sentence, index) => (
            <p key={index}>{sentence}</p>
          ))}
          <p className="muted">A request that is sent again gets the stored answer, and adds no step.</p>
        </section>
        <section className="panel" aria-labelledby="trace">
          <h2 id="trace">Trace</h2>
          <Traces events={events} />
        </section>
      </aside>
    </div>
  );
}
