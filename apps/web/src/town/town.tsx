import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { holdfast } from '../shell/api';
import { useInstallation } from '../shell/session';
import { Empty, Failed, Loading } from '../shell/states';
import { useLiveRefresh } from '../shell/use-live-refresh';
import { useTitle } from '../shell/use-title';
import { AuditStrip } from './audit-strip';
import { LatestCheckouts } from './latest-checkouts';
import { Scenarios } from './scenario-panel';
import { TownView } from './town-view';
import './town.css';
import { useConditions } from './use-conditions';
import { useDemo, useShoppers } from './use-demo';

/** Lists belong to a store, so each of these costs a request. Envelopes are drawn for every store. */
const NEWEST_STORES = 10;

function useStores(shopIds: readonly string[]) {
  useLiveRefresh(['town', 'stores'], ({ aggregate }) => aggregate === 'store');
  return useQuery({
    queryKey: ['town', 'stores', shopIds],
    async queryFn() {
      const { data } = await holdfast.get('/v1/stores', { query: { limit: NEWEST_STORES } });
      const older = shopIds.filter((id) => !data.some((store) => store.id === id));
      return data.concat(await Promise.all(older.map((id) => holdfast.get('/v1/stores/{id}', { path: { id } }))));
    },
  });
}

function TownPage({ hasDemo }: { hasDemo: boolean }) {
  const demo = useDemo(hasDemo);
  const stores = useStores(Object.values(demo.data?.shops ?? {}));
  const conditions = useConditions(stores.data?.map(({ id }) => id) ?? []);
  const [areShoppersOut, setShoppersOut] = useState(true);
  useShoppers(demo.isSuccess && areShoppersOut);

  return (
    <div className="town">
      <h1 className="visually-hidden">The town</h1>
      <AuditStrip />
      <TownView conditions={conditions} shops={demo.data?.shops} />
      <section className="panel scenario-panel" aria-labelledby="scenarios">
        <h2 id="scenarios">Watch it fail on purpose</h2>
        {!hasDemo ? (
          <Empty title="The demo is off">
            Run <code>holdfast up --demo</code> for shoppers and scenarios.
          </Empty>
        ) : demo.isError ? (
          <Failed error={demo.error} retry={demo.refetch} />
        ) : demo.data ? (
          <Scenarios demo={demo.data} />
        ) : (
          <Loading />
        )}
      </section>
      <section className="panel latest" aria-labelledby="latest">
        <header>
          <h2 id="latest">Latest checkouts</h2>
          <p className="muted">Open one to follow it from counter to bank and back.</p>
          {hasDemo && (
            <label>
              <input
                type="checkbox"
                checked={areShoppersOut}
                onChange={({ target }) => setShoppersOut(target.checked)}
              />{' '}
              Shoppers
            </label>
          )}
        </header>
        {stores.data ? (
          <LatestCheckouts stores={stores.data} />
        ) : stores.error ? (
          <Failed error={stores.error} retry={stores.refetch} />
        ) : (
          <Loading />
        )}
      </section>
    </div>
  );
}

export function Town() {
  const { data, error, refetch } = useInstallation();
  useTitle('Town');
  return data ? <TownPage hasDemo={data.hasDemo} /> : error ? <Failed error={error} retry={refetch} /> : <Loading />;
}
