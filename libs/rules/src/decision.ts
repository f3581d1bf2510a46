import type { AggregateSpec, AnyAggregate, Append, Counters, DomainEvent, Need } from './aggregate';

/** A kind of bus message, and the services that receive it. */
export interface MessageType<Data> {
  readonly type: string;
  readonly to: readonly string[];
  /** Never set: it only carries the type. */
  readonly data?: Data;
}

export interface JobType<Payload> {
  readonly kind: string;
  /** Never set: it only carries the type. */
  readonly payload?: Payload;
}

export interface Send {
  readonly kind: 'send';
  readonly message: MessageType<unknown>;
  readonly data: unknown;
}

export interface Schedule {
  readonly kind: 'schedule';
  readonly job: JobType<unknown>;
  readonly key: string;
  readonly payload: unknown;
  readonly dueAtMs: number | undefined;
}

export interface Unschedule {
  readonly kind: 'unschedule';
  readonly job: JobType<unknown>;
  readonly key: string;
}

export type Effect = Append | Send | Schedule | Unschedule;

export type RefusalKind = 'conflict' | 'not_found' | 'invalid' | 'unprocessable' | 'stale' | 'forbidden' | 'throttled';

export interface Refusal {
  readonly refused: RefusalKind;
  readonly code: string;
  readonly detail: string;
  /** Further members of the problem document. */
  readonly extra?: Readonly<Record<string, unknown>>;
}

/** All of the effects commit together. A refusal changes nothing. */
export type Decision = readonly Effect[] | Refusal;

/**
 * What a rule can read: its own service's streams, as the earlier commands of the batch left them. Another store's
 * streams look absent. Against other replicas, a commit guards the streams that it appends to, the counters that it
 * moves and the unique lookups; a stream that is only read is not guarded.
 */
export interface Streams {
  get<State, Event extends DomainEvent>(aggregate: AggregateSpec<State, Event>, id: string): State | undefined;
  /** Like `get` for each id, in one read. */
  getAll<State, Event extends DomainEvent>(
    aggregate: AggregateSpec<State, Event>,
    ids: readonly string[],
  ): (State | undefined)[];
  find<State, Event extends DomainEvent>(
    aggregate: AggregateSpec<State, Event>,
    column: string,
    value: string,
  ): State | undefined;
  counter(aggregate: AnyAggregate, id: string, name: string): number;
  counters(aggregate: AnyAggregate, id: string): Counters;
}

export interface Command {
  /** A hint for speed only: whatever else the rule reads is loaded on demand, and the rule runs again. */
  readonly needs?: readonly Need[];
  /** May run many times before one run commits. */
  decide(streams: Streams, nowMs: number): Decision;
}

export function defineJob<Payload>(kind: string): JobType<Payload> {
  return { kind };
}

export function send<Data>(message: MessageType<Data>, data: NoInfer<Data>): Send {
  return { kind: 'send', message, data };
}

/** One job exists for each kind and key, so scheduling again replaces it. Without a time it is due now. */
export function schedule<Payload>(
  job: JobType<Payload>,
  key: string,
  payload: NoInfer<Payload>,
  dueAtMs?: number,
): Schedule {
  return { kind: 'schedule', job, key, payload, dueAtMs };
}

/** A run that has begun may still submit its result. */
export function unschedule(job: JobType<unknown>, key: string): Unschedule {
  return { kind: 'unschedule', job, key };
}

export function refuse(refused: RefusalKind, code: string, detail: string, extra?: Refusal['extra']): Refusal {
  return { refused, code, detail, extra };
}

export function notFound(noun: string): Refusal {
  return refuse('not_found', 'not_found', `No such ${noun}.`);
}

/** Bad input that only a rule can see, in the shape that validation gives. */
export function invalidField(field: string, message: string): Refusal {
  return refuse('invalid', 'invalid_request', `${field} ${message}`, { errors: [{ field, message }] });
}

export function isRefusal(value: unknown): value is Refusal {
  return typeof value === 'object' && value !== null && 'refused' in value;
}
