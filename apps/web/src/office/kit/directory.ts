import { useQuery } from '@tanstack/react-query';
import { holdfast } from '../../shell/api';
import { DIRECTORY_KEY } from './queries';

async function all<Item>(items: AsyncIterable<Item>): Promise<Item[]> {
  const list: Item[] = [];
  for await (const item of items) list.push(item);
  return list;
}

const query = { limit: 500 };

export function useKeys(storeId: string | undefined) {
  return useQuery({
    queryKey: [...DIRECTORY_KEY, 'keys', storeId],
    queryFn: () => all(holdfast.list('/v1/stores/{id}/keys', { path: { id: storeId! }, query })),
    enabled: storeId !== undefined,
    staleTime: Infinity,
  });
}

/** The newest 500, for pickers. The page of stores reaches the rest. */
export function useStores(enabled = true) {
  return useQuery({
    queryKey: [...DIRECTORY_KEY, 'stores'],
    queryFn: async () => (await holdfast.get('/v1/stores', { query })).data,
    enabled,
  });
}

export function useStoreById(id: string | undefined) {
  return useQuery({
    queryKey: [...DIRECTORY_KEY, 'store', id],
    queryFn: () => holdfast.get('/v1/stores/{id}', { path: { id: id! } }),
    enabled: id !== undefined,
  });
}

export function useBanks() {
  return useQuery({
    queryKey: [...DIRECTORY_KEY, 'banks'],
    queryFn: () => all(holdfast.list('/v1/bank/banks', { query })),
    staleTime: 10_000,
  });
}
