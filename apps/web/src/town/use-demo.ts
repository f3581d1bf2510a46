import type { DemoState } from '@holdfast/contracts';
import { useQuery } from '@tanstack/react-query';
import { useEffect } from 'react';
import { fetchJson } from '../shell/api';
import { useLiveStatus } from '../shell/live';

export const DEMO_KEY = ['town', 'demo'];
const WATCH_EVERY_MS = 3000;

export function useDemo(hasDemo: boolean) {
  return useQuery({
    queryKey: DEMO_KEY,
    queryFn: () => fetchJson<DemoState>('GET', '/v1/demo/town'),
    enabled: hasDemo,
    refetchInterval: ({ state }) => (state.data?.run?.status === 'running' ? 500 : 5000),
  });
}

/** The residents shop for as long as this keeps inviting them. The stream is not live in a hidden tab. */
export function useShoppers(areInvited: boolean): void {
  const isWatching = useLiveStatus() === 'live' && areInvited;
  useEffect(() => {
    if (!isWatching) return;
    // The scenario panel says so when the demo is away.
    const invite = () => void fetchJson('POST', '/v1/demo/watchers').catch(() => undefined);
    invite();
    const timer = setInterval(invite, WATCH_EVERY_MS);
    return () => clearInterval(timer);
  }, [isWatching]);
}
