import { createClient, HoldfastError, type HoldfastClient, type Problem } from '@holdfast/client';
import { MutationCache, QueryCache, QueryClient } from '@tanstack/react-query';

export const SESSION_KEY = ['session'];

/** Sends the session's cookie. It gives up sooner than a server would, since someone is waiting. */
export const holdfast = createClient({ url: location.origin, retryForMs: 5000 });

/** The admin acts for the store; a store's own key may name itself. */
export function clientFor(storeId: string): HoldfastClient {
  return holdfast.forStore(storeId);
}

export function hasStatus(error: unknown, status: number): boolean {
  return error instanceof HoldfastError && error.status === status;
}

/** For the few routes that are outside the API's description. They answer errors as the API does. */
export async function fetchJson<Body>(method: 'GET' | 'POST', path: string, body?: object): Promise<Body> {
  const headers = { 'x-requested-with': 'holdfast', ...(body && { 'content-type': 'application/json' }) };
  const response = await fetch(path, { method, headers, body: JSON.stringify(body) });
  if (!response.ok) throw new HoldfastError((await response.json()) as Problem, undefined);
  return (await response.json()) as Body;
}

function noticeEndedSession(error: unknown): void {
  if (hasStatus(error, 401)) queryClient.setQueryData(SESSION_KEY, null);
}

export const queryClient: QueryClient = new QueryClient({
  queryCache: new QueryCache({ onError: noticeEndedSession }),
  mutationCache: new MutationCache({ onError: noticeEndedSession }),
  // The client has repeated whatever is worth repeating, and a server on this machine needs no network.
  defaultOptions: { queries: { retry: false, networkMode: 'always' }, mutations: { networkMode: 'always' } },
});
