import { defineTopic, type ServiceName } from './channels';

/** An event as timelines and the event stream show it. */
export interface RecordedEvent {
  readonly service: ServiceName;
  readonly type: string;
  readonly aggregate: string;
  readonly streamId: string;
  readonly version: number;
  readonly storeId: string | null;
  readonly correlationId: string;
  /** The route, message or job that led to it. */
  readonly cause: string;
  readonly actor: string | null;
  readonly traceId: string;
  readonly time: string;
  readonly data: Readonly<Record<string, unknown>>;
}

const PRIVATE_FIELD = /^sealed|Hash$|^token$|^fingerprint$/;

/** Drops what only the services may see: any field named `token`, `fingerprint`, `sealed…` or `…Hash`. */
export function publicData(data: object): Record<string, unknown> {
  const text = JSON.stringify(data, (name, value: unknown) => (PRIVATE_FIELD.test(name) ? undefined : value));
  return JSON.parse(text) as Record<string, unknown>;
}

/** Sent each second while someone watches. Services publish LiveEvents and Heartbeat for a few seconds after it. */
export const Watching = defineTopic<null>('watching');

/** `skipped` counts, by store, the events left out to keep watching cheap. */
export const LiveEvents = defineTopic<{ events: readonly RecordedEvent[]; skipped: Readonly<Record<string, number>> }>(
  'live-events',
);

export const Heartbeat = defineTopic<{ service: ServiceName; instance: string }>('heartbeat');

export const BreakerChanged = defineTopic<{ bankId: string; state: 'closed' | 'open' | 'half_open' }>(
  'breaker-changed',
);
