import { useQuery, useQueryClient } from '@tanstack/react-query';
import { useState } from 'react';
import { clientFor, holdfast } from '../shell/api';
import { useLive } from '../shell/live';
import { useLiveRefresh } from '../shell/use-live-refresh';
import { Health } from './health';
import { SERVICES, type Service } from './map';

export interface Conditions {
  readonly down: readonly Service[];
  /** A breaker is open, or only probing. */
  readonly isStormy: boolean;
  /** Offline payments that await playback. */
  readonly letters: number;
}

const BREAKERS_KEY = ['town', 'breakers'];

function useDownServices(): readonly Service[] {
  const [health] = useState(() => new Health(SERVICES));
  const [down, setDown] = useState<Service[]>([]);
  useLive((message) => {
    if (message.kind !== 'heartbeat') return;
    health.hear(message.service, message.instance, performance.now());
    if (health.down().join() !== down.join()) setDown(health.down());
  });
  return down;
}

function useStorm(): boolean {
  const queryClient = useQueryClient();
  const { data: breakers = {} } = useQuery({
    queryKey: BREAKERS_KEY,
    queryFn: async () =>
      Object.fromEntries((await holdfast.get('/v1/breakers')).data.map(({ bankId, state }) => [bankId, state])),
  });
  useLiveRefresh(BREAKERS_KEY, () => false);
  useLive((message) => {
    if (message.kind !== 'breaker') return;
    // An answer that is on its way is older than this.
    void queryClient.cancelQueries({ queryKey: BREAKERS_KEY }, { revert: false });
    queryClient.setQueryData<object>(BREAKERS_KEY, (known) => ({ ...known, [message.bankId]: message.state }));
  });
  return Object.values(breakers).some((state) => state !== 'closed');
}

function useLetters(storeIds: readonly string[]): number {
  const { data = [] } = useQuery({
    queryKey: ['town', 'mailbag', storeIds],
    queryFn: () => Promise.all(storeIds.map((id) => clientFor(id).get('/v1/offline/queue'))),
  });
  useLiveRefresh(['town', 'mailbag'], ({ service, type }) => service === 'gateway' && type.includes('Offline'));
  return data.reduce((letters, { depth }) => letters + depth, 0);
}

/** What lasts is read from the API, and read again when an event touches it, so a reload shows the same. */
export function useConditions(storeIds: readonly string[]): Conditions {
  return { down: useDownServices(), isStormy: useStorm(), letters: useLetters(storeIds) };
}
