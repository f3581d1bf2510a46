import type { Schemas } from '@holdfast/client';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { Link } from 'wouter';
import { CheckoutBadge } from '../inspector/checkout-badge';
import { clientFor } from '../shell/api';
import { formatMoney, inWords } from '../shell/format';
import { inspectorPath } from '../shell/paths';
import { Empty, Failed, Loading } from '../shell/states';
import { useLiveRefresh } from '../shell/use-live-refresh';

const SHOWN = 6;

async function findLatest(stores: readonly Schemas['Store'][]) {
  const pages = stores.map(async (store) => {
    const { data } = await clientFor(store.id).get('/v1/checkouts', { query: { limit: SHOWN } });
    return data.map((checkout) => ({ store, checkout }));
  });
  const sales = (await Promise.all(pages)).flat();
  return sales.sort((a, b) => b.checkout.createdAt.localeCompare(a.checkout.createdAt)).slice(0, SHOWN);
}

function tendersOf({ tenders, currency }: Schemas['Checkout']): string {
  const used = tenders.filter(({ amount }) => amount > 0);
  return used.map(({ type, amount }) => `${formatMoney(amount, currency)} ${inWords(type)}`).join(' + ');
}

export function LatestCheckouts({ stores }: { stores: readonly Schemas['Store'][] }) {
  const { data, error, refetch } = useQuery({
    queryKey: ['town', 'checkouts', stores.map(({ id }) => id)],
    queryFn: () => findLatest(stores),
    placeholderData: keepPreviousData,
  });
  useLiveRefresh(['town', 'checkouts'], ({ service }) => service === 'checkout', 1000);

  if (!data) return error ? <Failed error={error} retry={refetch} /> : <Loading />;
  if (data.length === 0)
    return <Empty title="No checkouts yet">Each one that the API takes appears here, and in the town.</Empty>;
  return (
    <ul className="sales">
      {data.map(({ store, checkout }) => (
        <li key={checkout.id}>
          <Link href={inspectorPath(store.id, checkout.id)}>
            <time dateTime={checkout.createdAt}>{new Date(checkout.createdAt).toLocaleTimeString()}</time>
            <span>{store.name}</span>
            <strong className="amount">{formatMoney(checkout.amount, checkout.currency)}</strong>
            <span className="muted">{checkout.failureCode ? inWords(checkout.failureCode) : tendersOf(checkout)}</span>
            <CheckoutBadge checkout={checkout} />
          </Link>
        </li>
      ))}
    </ul>
  );
}
