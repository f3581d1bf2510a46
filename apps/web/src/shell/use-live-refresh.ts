import type { RecordedEvent } from '@holdfast/contracts';
import { useQueryClient, type QueryKey } from '@tanstack/react-query';
import { useEffect, useRef } from 'react';
import { useLive } from './live';

/** Fetches the queries under a key again after events that concern them: soon, and at most once in `everyMs`. */
export function useLiveRefresh(queryKey: QueryKey, concerns: (event: RecordedEvent) => boolean, everyMs = 500): void {
  const queryClient = useQueryClient();
  const timer = useRef<number>(undefined);

  function refresh(): void {
    // An answer that is on its way may be older than the event.
    if (queryClient.isFetching({ queryKey })) return void (timer.current = setTimeout(refresh, everyMs));
    timer.current = undefined;
    void queryClient.invalidateQueries({ queryKey });
  }

  useLive((message) => {
    const isStale = message.kind === 'event' ? concerns(message.event) : ['reset', 'skipped'].includes(message.kind);
    if (isStale) timer.current ??= setTimeout(refresh, everyMs);
  });
  useEffect(() => () => clearTimeout(timer.current), []);
}
