import type { HoldfastClient, Schemas } from '@holdfast/client';
import { createContext, use } from 'react';
import { holdfast } from '../../shell/api';
import { useSession, type Session } from '../../shell/session';

export type Store = Schemas['Store'];

/** Absent on the pages about the whole installation. */
export const StoreContext = createContext<Store | undefined>(undefined);

export function useStore(): Store {
  return use(StoreContext)!;
}

export function useApi(): HoldfastClient {
  const store = use(StoreContext);
  return store ? holdfast.forStore(store.id) : holdfast;
}

export function useMay(access: Session['may'][number] | 'admin'): boolean {
  const { may, role } = useSession();
  return access === 'admin' ? role === 'admin' : may.includes(access);
}

export function officePath(...parts: (string | undefined)[]): string {
  return ['/office', ...parts.flatMap((part) => (part ? encodeURIComponent(part) : []))].join('/');
}

/** Gives paths under the current store. */
export function usePaths(): (section: string, id?: string) => string {
  const store = use(StoreContext);
  return (section, id) => officePath(store?.id, section, id);
}
