import type { Call, Query } from '@holdfast/contracts';
import type { JobRun, Origin } from '@holdfast/event-store';
import type { Command, JobType, MessageType } from '@holdfast/rules';
import { UseFilters, type RpcExceptionFilter } from '@nestjs/common';
import { Ctx, MessagePattern, Payload, Server, Transport } from '@nestjs/microservices';
import { isObservable, lastValueFrom, throwError } from 'rxjs';
import { querySubject } from './subjects';

export const JETSTREAM = Symbol('JetStream');
export const JOBS = Symbol('jobs');

type Awaitable<Value> = Value | Promise<Value>;

/** A method decorator that also checks the method's type against its contract. */
type Handles<Signature> = <Method extends Signature>(
  target: object,
  key: string,
  descriptor: TypedPropertyDescriptor<Method>,
) => void;

/** The origin of a message, with the time at which its sender committed it. */
export type Received = Origin & { readonly sentAt: string };

// Nest would replace the cause with "Internal server error".
const KEEP_ERROR: RpcExceptionFilter<unknown> = { catch: (error) => throwError(() => error) };

function handler<Signature>(
  pattern: string,
  transport: symbol | Transport,
  extras: Record<string, unknown> = {},
): Handles<Signature> {
  return (target, key, descriptor) => {
    MessagePattern(pattern, transport, extras)(target, key, descriptor);
    Payload()(target, key, 0);
    Ctx()(target, key, 1);
    if (transport !== Transport.NATS) UseFilters(KEEP_ERROR)(target, key, descriptor);
  };
}

/** The command that the method gives commits with the inbox row. If it throws or refuses, the message is parked. */
export function OnMessage<Data>(message: MessageType<Data>): Handles<(data: Data, received: Received) => Command> {
  return handler(message.type, JETSTREAM);
}

/** Undefined sends no answer. */
export function OnCall<Request, Answer>(
  call: Call<Request, Answer>,
): Handles<(request: Request, origin: Origin) => Awaitable<Answer | undefined>> {
  return handler(call.type, JETSTREAM);
}

export function OnQuery<Request, Answer>(
  query: Query<Request, Answer>,
): Handles<(request: Request) => Awaitable<Answer>> {
  return handler(querySubject(query.service, query.type), Transport.NATS);
}

/** Runs at least once, outside any transaction. The command that it gives commits with the job's removal. */
export function OnJob<Data>(
  job: JobType<Data>,
  { concurrency = 100 } = {},
): Handles<(payload: Data, run: JobRun) => Awaitable<Command | undefined>> {
  return handler(job.kind, JOBS, { concurrency });
}

/** A transport that calls its handlers itself. */
export abstract class InvokingServer extends Server {
  on(): never {
    throw new Error('this transport has no status events');
  }

  unwrap(): never {
    throw new Error('this transport has no native client');
  }

  /** A handler that fails resolves to an observable, and only that throws. */
  protected async invoke<Result>(pattern: string, data: unknown, context: object): Promise<Result> {
    const handle = this.messageHandlers.get(pattern);
    if (!handle) throw new Error(`this release has no handler for ${pattern}`);
    const result: unknown = await handle(data, context);
    return (isObservable(result) ? lastValueFrom(result, { defaultValue: undefined }) : result) as Result;
  }
}
