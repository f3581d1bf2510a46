import { useState } from 'react';
import { Link, useLocation } from 'wouter';
import { useSession } from '../shell/session';
import { useStoreById, useStores } from './kit/directory';
import { officePath } from './kit/scope';
import { ADMIN_GROUP, mayOpen, STORE_GROUPS, type View, type ViewGroup } from './views';

function StorePicker({ storeId, slug }: { storeId: string; slug: string | undefined }) {
  const [, navigate] = useLocation();
  const current = useStoreById(storeId).data;
  const others = useStores().data?.filter(({ id }) => id !== storeId) ?? [];
  const stores = [...others, current ?? { id: storeId, name: '…' }].sort((a, b) => a.name.localeCompare(b.name));
  return (
    <select aria-label="Store" value={storeId} onChange={({ target }) => navigate(officePath(target.value, slug))}>
      {stores.map(({ id, name }) => (
        <option key={id} value={id}>
          {name}
        </option>
      ))}
    </select>
  );
}

export function Navigation({ storeId, current }: { storeId: string | undefined; current: View | undefined }) {
  const session = useSession();
  const [isUnfolded, setUnfolded] = useState(false);
  const isAdminView = ADMIN_GROUP.views.some((view) => view === current);

  function links({ name, views }: ViewGroup, under?: string) {
    const offered = views.filter((view) => mayOpen(session, view));
    return (
      offered.length > 0 && (
        <div key={name} role="group" aria-label={name}>
          <small aria-hidden>{name}</small>
          {offered.map((view) => (
            <Link
              key={view.slug}
              href={officePath(under, view.slug)}
              aria-current={view === current ? 'page' : undefined}
              onClick={() => setUnfolded(false)}
            >
              {view.name}
            </Link>
          ))}
        </div>
      )
    );
  }

  return (
    <nav className="office-nav" aria-label="Back office">
      <div className="office-store">
        {session.store ? (
          <strong>{session.store.name}</strong>
        ) : (
          storeId && <StorePicker storeId={storeId} slug={isAdminView ? undefined : current?.slug} />
        )}
        <button className="button" aria-expanded={isUnfolded} onClick={() => setUnfolded(!isUnfolded)}>
          Menu
        </button>
      </div>
      <div className={`office-links ${isUnfolded ? 'unfolded' : ''}`}>
        {storeId && STORE_GROUPS.map((group) => links(group, storeId))}
        {session.role === 'admin' && links(ADMIN_GROUP)}
      </div>
    </nav>
  );
}
