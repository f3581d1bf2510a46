import type { KeyedRequest, Reply } from '@holdfast/event-store';
import type { Command } from '@holdfast/rules';

export interface ChangeSpec<Secrets extends object = object> {
  /** The stream that the request makes or changes. While `reply` gives 202, a change to this stream asks it again. */
  readonly resourceId: string;
  /** The timeline that the events join; the resource's own by default. */
  readonly correlationId?: string;
  /** Overrides the caller's store, as when the admin makes something that belongs to one. */
  readonly storeId?: string | null;
  readonly command: Command;
  /** Pure. It must use the id passed to it, because a repeat is answered with the first request's resource. */
  readonly reply: KeyedRequest['reply'];
  /** Sent as Location with 201 and 202. */
  location?(resourceId: string): string;
  /** Codes and keys that only this request's replies may show. They are stored encrypted, apart from the reply. */
  readonly secrets?: Secrets;
  /** Puts the secrets into a 2xx reply; by default as further members. */
  reveal?(body: object, secrets: Secrets): object;
  headers?(body: object): Record<string, string>;
}

/** What a route gives to have a command run once for its Idempotency-Key. */
export class Change {
  constructor(readonly spec: ChangeSpec) {}
}

export function change<Secrets extends object>(spec: ChangeSpec<Secrets>): Change {
  return new Change(spec);
}

export const ok = (body: object): Reply => ({ status: 200, body });
export const created = (body: object): Reply => ({ status: 201, body });
export const accepted = (body: object): Reply => ({ status: 202, body });
export const noContent = (): Reply => ({ status: 204 });

/** A reply that is not plain JSON with the route's usual status. A body that is text, bytes or a stream is sent as it is. */
export class RawReply {
  constructor(
    readonly status: number,
    readonly headers: Readonly<Record<string, string>>,
    readonly body?: unknown,
  ) {}
}
