import type { RecordedEvent, StreamNotices } from '@holdfast/contracts';
import { useEffect, useEffectEvent, useSyncExternalStore } from 'react';
import { queryClient, SESSION_KEY } from './api';

type Notice = { [Kind in keyof StreamNotices]: { kind: Kind } & StreamNotices[Kind] }[keyof StreamNotices];

/** After `reset` or `skipped`, events are missing: fetch again whatever depends on them. */
export type LiveMessage = { kind: 'event'; event: RecordedEvent } | Notice;
export type LiveStatus = 'connecting' | 'live';

const NOTICES = ['ready', 'reset', 'skipped', 'heartbeat', 'breaker'] as const;
const REOPEN_MS = 2000;

const listeners = new Set<(message: LiveMessage) => void>();
const statusListeners = new Set<() => void>();
let status: LiveStatus = 'connecting';

function announce(message: LiveMessage): void {
  for (const listener of listeners) listener(message);
}

function setStatus(next: LiveStatus): void {
  status = next;
  for (const listener of statusListeners) listener();
}

/** Keeps the page's one event stream open while the page is in sight. It gives the function that ends it. */
export function openEventStream(): () => void {
  let source: EventSource | undefined;
  let timer: number | undefined;

  function close(): void {
    clearTimeout(timer);
    source?.close();
    setStatus('connecting');
  }

  function open(): void {
    close();
    if (document.hidden) return;
    const opened = (source = new EventSource('/v1/events/stream'));
    opened.onmessage = ({ data }: MessageEvent<string>) =>
      announce({ kind: 'event', event: JSON.parse(data) as RecordedEvent });
    for (const kind of NOTICES)
      opened.addEventListener(kind, ({ data }: MessageEvent<string>) =>
        announce({ kind, ...JSON.parse(data) } as Notice),
      );
    // A new source has no place to resume from, so whatever happened before it opened is missing.
    opened.addEventListener('ready', () => announce({ kind: 'reset', reason: 'cannot_resume' }), { once: true });
    opened.onopen = () => setStatus('live');
    opened.onerror = () => {
      setStatus('connecting');
      // The browser resumes a broken stream by itself, but gives up on a refused one.
      if (opened.readyState !== EventSource.CLOSED) return;
      void queryClient.invalidateQueries({ queryKey: SESSION_KEY });
      timer = setTimeout(open, REOPEN_MS);
    };
  }

  open();
  document.addEventListener('visibilitychange', open);
  return () => {
    document.removeEventListener('visibilitychange', open);
    close();
  };
}

/** Calls the listener for each message while the component is shown. The admin gets every store's events. */
export function useLive(listener: (message: LiveMessage) => void): void {
  const onMessage = useEffectEvent(listener);
  useEffect(() => {
    const own = (message: LiveMessage) => onMessage(message);
    listeners.add(own);
    return () => void listeners.delete(own);
  }, []);
}

function watchStatus(listener: () => void): () => void {
  statusListeners.add(listener);
  return () => statusListeners.delete(listener);
}

export function useLiveStatus(): LiveStatus {
  return useSyncExternalStore(watchStatus, () => status);
}
