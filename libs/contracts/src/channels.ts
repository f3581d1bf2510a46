import type { MessageType } from '@holdfast/rules';

export const SERVICES = ['checkout', 'gift-card', 'gateway', 'bank', 'reconcile', 'merchant'] as const;
export type ServiceName = (typeof SERVICES)[number];

/** A question and its answer. The optional members are never set: they only carry the types. */
export interface Exchange<Request, Answer> {
  readonly type: string;
  readonly service: ServiceName;
  readonly request?: Request;
  readonly answer?: Answer;
}

/** Changes nothing, and goes over NATS request/reply. */
export type Query<Request, Answer> = Exchange<Request, Answer> & { readonly kind: 'query' };

/** A command with an answer. It has no outbox or inbox: the caller repeats it, and its own key makes that safe. */
export type Call<Request, Answer> = Exchange<Request, Answer> & { readonly kind: 'call' };

/** A hint to every process that listens. It may be lost, so nothing may depend on it for being right. */
export interface Topic<Data> {
  readonly topic: string;
  readonly data?: Data;
}

/** A command or event that is committed with its cause, and takes effect once at each receiver. */
export function defineMessage<Data>(type: string, ...to: ServiceName[]): MessageType<Data> {
  return { type, to };
}

export function defineQuery<Request, Answer>(service: ServiceName, type: string): Query<Request, Answer> {
  return { kind: 'query', service, type };
}

export function defineCall<Request, Answer>(service: ServiceName, type: string): Call<Request, Answer> {
  return { kind: 'call', service, type };
}

export function defineTopic<Data>(topic: string): Topic<Data> {
  return { topic };
}
