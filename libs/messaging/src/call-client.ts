import type { Call } from '@holdfast/contracts';
import { pack, startSendSpan, type CloudEvent, type Letter, type Origin } from '@holdfast/event-store';
import { createInbox } from 'nats';
import type { Bus } from './bus';
import { callSubject } from './subjects';
import { TurnBuffer } from './turn-buffer';

export type CallEvent = CloudEvent<{ replyTo: string; ticket: number; request: unknown }>;

export interface CallResult {
  readonly ticket: number;
  readonly answer: unknown;
}

/** Sends commands that have answers through JetStream. The calls of one turn share a message. */
export class CallClient {
  private readonly replyTo = createInbox();
  private readonly open = new Map<number, (answer: unknown) => void>();
  private readonly outgoing: TurnBuffer<Letter>;
  private tickets = 0;

  constructor(service: string, bus: Bus) {
    bus.subscribe(this.replyTo, (message) => {
      for (const { ticket, answer } of message.json<CallResult[]>()) this.open.get(ticket)?.(answer);
    });
    this.outgoing = new TurnBuffer((destination, letters) => {
      for (const { payload } of pack(service, destination, new Date().toISOString(), letters))
        bus.publish(callSubject(destination, service), payload);
    });
  }

  /** Undefined means that no answer came in time. The command may have run, or may yet. */
  call<Request, Answer>(
    { service, type }: Call<Request, Answer>,
    request: NoInfer<Request>,
    origin: Origin,
    timeoutMs: number,
  ): Promise<Answer | undefined> {
    const ticket = ++this.tickets;
    const span = startSendSpan(service, type, origin.traceparent);
    this.outgoing.add(service, {
      type,
      data: { replyTo: this.replyTo, ticket, request },
      origin: { ...origin, traceparent: span.traceparent },
    });
    return new Promise((resolve) => {
      const finish = (answer?: unknown) => {
        clearTimeout(timer);
        this.open.delete(ticket);
        span.end(undefined, answer === undefined ? new Error('no answer in time') : undefined);
        resolve(answer as Answer | undefined);
      };
      const timer = setTimeout(finish, timeoutMs);
      this.open.set(ticket, finish);
    });
  }
}
