import { newId } from '@holdfast/ids';
import { newTraceparent } from '@holdfast/telemetry';

/** On whose behalf a command runs. It passes to the events, messages and jobs that the command causes. */
export interface Origin {
  /** Null sees every store's streams, and makes streams that belong to none. */
  readonly storeId: string | null;
  readonly correlationId: string;
  readonly actor: string | null;
  readonly cause: string;
  readonly traceparent: string;
}

/** For work that the system starts by itself. */
export function systemOrigin(cause: string, correlationId: string, storeId: string | null = null): Origin {
  return { storeId, correlationId, actor: null, cause, traceparent: newTraceparent() };
}

/** CloudEvents 1.0, with extension attributes. */
export interface CloudEvent<Data = unknown> {
  readonly specversion: '1.0';
  /** The bus message's id, a dot, and the event's place in it. */
  readonly id: string;
  readonly source: string;
  readonly type: string;
  readonly time: string;
  readonly traceparent: string;
  readonly correlationid: string;
  readonly storeid?: string;
  readonly actor?: string;
  readonly data: Data;
}

export interface Letter {
  readonly type: string;
  readonly data: unknown;
  readonly origin: Origin;
}

export interface BusMessage {
  readonly id: string;
  readonly destination: string;
  readonly payload: Buffer;
  readonly count: number;
}

// NATS takes 1 MB by default, and a UTF-16 unit is at most three bytes.
const SPLIT_AT_CHARACTERS = 128 * 1024;
const MAX_EVENT_BYTES = 600 * 1024;
const MAX_EVENTS = 200;

/** Packs letters into CloudEvents batches that each fit one bus message. */
export function pack(source: string, destination: string, time: string, letters: readonly Letter[]): BusMessage[] {
  const messages: BusMessage[] = [];
  let id = newId('msg');
  let events: string[] = [];
  let characters = 0;
  for (const [index, { type, data, origin }] of letters.entries()) {
    const { traceparent, correlationId: correlationid } = origin;
    const [storeid, actor] = [origin.storeId ?? undefined, origin.actor ?? undefined];
    const event: CloudEvent = {
      specversion: '1.0',
      id: `${id}.${events.length}`,
      source,
      type,
      time,
      traceparent,
      correlationid,
      storeid,
      actor,
      data,
    };
    const text = JSON.stringify(event);
    if (text.length > SPLIT_AT_CHARACTERS && Buffer.byteLength(text) > MAX_EVENT_BYTES) {
      throw new RangeError(`${type} is too large for the bus`);
    }
    events.push(text);
    characters += text.length;
    const isLast = index === letters.length - 1;
    if (isLast || characters > SPLIT_AT_CHARACTERS || events.length === MAX_EVENTS) {
      messages.push({ id, destination, payload: Buffer.from(`[${events.join(',')}]`), count: events.length });
      if (!isLast) [id, events, characters] = [newId('msg'), [], 0];
    }
  }
  return messages;
}

export function messageIdOf(event: CloudEvent): string {
  return event.id.slice(0, event.id.lastIndexOf('.'));
}

export function originOf(event: CloudEvent, traceparent = event.traceparent): Origin {
  return {
    storeId: event.storeid ?? null,
    correlationId: event.correlationid,
    actor: event.actor ?? null,
    cause: event.type,
    traceparent,
  };
}
