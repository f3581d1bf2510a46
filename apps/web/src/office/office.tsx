import { useEffect, type ReactNode } from 'react';
import { Redirect, useRoute } from 'wouter';
import { useSession } from '../shell/session';
import { Empty } from '../shell/states';
import { useLiveRefresh } from '../shell/use-live-refresh';
import './kit/kit.css';
import { useStoreById, useStores } from './kit/directory';
import { DIRECTORY_KEY, LIVE_KEY, Loaded } from './kit/queries';
import { officePath, StoreContext } from './kit/scope';
import { Navigation } from './navigation';
import './office.css';
import { ADMIN_GROUP, mayOpen, STORE_GROUPS, type View } from './views';

const REFRESH_MS = 1000;
const LAST_STORE = 'holdfast.lastStore';

function InStore({ id, children }: { id: string; children: ReactNode }) {
  const store = useStoreById(id);
  useEffect(() => sessionStorage.setItem(LAST_STORE, id), [id]);
  return <Loaded query={store}>{(loaded) => <StoreContext value={loaded}>{children}</StoreContext>}</Loaded>;
}

function Shown({ view, id, isAllowed }: { view: View | undefined; id: string | undefined; isAllowed: boolean }) {
  if (!view || (id && !view.Detail)) return <Empty title="There is no such page" />;
  if (!isAllowed)
    return <Empty title="Your key may not open this page">Sign in with a key whose role allows it.</Empty>;
  return id && view.Detail ? <view.Detail id={id} /> : <view.Index />;
}

export function Office() {
  const session = useSession();
  const isAdmin = session.role === 'admin';
  const [, parts] = useRoute('/office/:first?/:second?/:third?');
  const storeId = parts?.first?.startsWith('sto_') ? parts.first : undefined;
  const [slug = '', id] = storeId ? [parts?.second, parts?.third] : [parts?.first, parts?.second];
  const view = (storeId ? STORE_GROUPS : [ADMIN_GROUP])
    .flatMap(({ views }) => views)
    .find((each) => each.slug === slug);

  const stores = useStores(isAdmin);
  const lastStore =
    stores.data?.find((store) => store.id === sessionStorage.getItem(LAST_STORE)) ?? stores.data?.at(-1);
  const homeStoreId = session.store?.id ?? storeId ?? lastStore?.id;

  useLiveRefresh(LIVE_KEY, (event) => !storeId || event.storeId === storeId, REFRESH_MS);
  useLiveRefresh(DIRECTORY_KEY, ({ aggregate }) => ['store', 'key', 'bank'].includes(aggregate), REFRESH_MS);

  if (parts && !parts.first) {
    if (session.store) return <Redirect to={officePath(session.store.id)} replace />;
    return <Loaded query={stores}>{() => <Redirect to={officePath(homeStoreId ?? 'stores')} replace />}</Loaded>;
  }

  const page = <Shown view={view} id={id} isAllowed={storeId && view ? mayOpen(session, view) : isAdmin} />;
  return (
    <div className="office">
      <Navigation storeId={homeStoreId} current={view} />
      <div className="office-page" key={`${storeId} ${slug} ${id}`}>
        {storeId ? <InStore id={storeId}>{page}</InStore> : page}
      </div>
    </div>
  );
}
