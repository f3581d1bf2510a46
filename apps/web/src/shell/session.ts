import type { Schemas } from '@holdfast/client';
import { useQuery } from '@tanstack/react-query';
import { createContext, use } from 'react';
import { fetchJson, hasStatus, holdfast, queryClient, SESSION_KEY } from './api';

export type Session = Schemas['Session'];

export const SessionContext = createContext<Session | null>(null);

export function useSession(): Session {
  return use(SessionContext)!;
}

export async function findSession(): Promise<Session | null> {
  try {
    return await holdfast.get('/v1/session');
  } catch (error) {
    if (hasStatus(error, 401)) return null;
    throw error;
  }
}

/** Nothing that one key fetched may be shown to the next. */
export function changeSession(session: Session | null): void {
  queryClient.removeQueries({ predicate: ({ queryKey }) => queryKey[0] !== SESSION_KEY[0] });
  queryClient.setQueryData(SESSION_KEY, session);
}

/** The town shows every store and the bank's health, and its scenarios break things. */
export function hasTown({ role, sandbox }: Session): boolean {
  return sandbox && role === 'admin';
}

export function useInstallation() {
  return useQuery({
    queryKey: ['installation'],
    queryFn: () => fetchJson<{ hasDemo: boolean; jaegerUrl?: string }>('GET', '/installation.json'),
    staleTime: Infinity,
  });
}
