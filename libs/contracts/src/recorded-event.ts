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

/** Stands for every store, and for what belongs to none. */
export const EVERY_STORE = '*';

/** Sent each second while someone watches these stores. Services publish their events for a few seconds after it. */
export const Watching = defineTopic<{ storeIds: readonly string[] }>('watching');

export interface FeedPosition {
  readonly service: ServiceName;
  readonly instance: string;
  /** Counts the process's LiveEvents messages, so that a lost one can be noticed. */
  readonly sequence: number;
}

/** `skipped` counts, by store, the events left out to keep watching cheap. */
export const LiveEvents = defineTopic<
  FeedPosition & { events: readonly RecordedEvent[]; skipped: Readonly<Record<string, number>> }
>('live-events');

/** Each process's answer to Watching. */
export const Heartbeat = defineTopic<FeedPosition & { uptimeMs: number }>('heartbeat');

export const BreakerChanged = defineTopic<{ bankId: string; state: 'closed' | 'open' | 'half_open' }>(
  'breaker-changed',
);

/** The named events of the event stream, with their data. An unnamed one is a RecordedEvent. */
export interface StreamNotices {
  ready: Record<string, never>;
  /** Events may be missing, so read again whatever is shown. */
  reset: { reason: 'cannot_resume' | 'feed_interrupted' };
  skipped: { count: number };
  heartbeat: { service: ServiceName; instance: string };
  breaker: NonNullable<typeof BreakerChanged.data>;
}
