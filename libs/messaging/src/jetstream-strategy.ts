import {
  messageIdOf,
  messagingAttributes,
  originOf,
  repeat,
  type CloudEvent,
  type Delivery,
  type Runner,
} from '@holdfast/event-store';
import type { Command } from '@holdfast/rules';
import { isTracing, log, SpanKind, startSpan, traceIdOf, type Span } from '@holdfast/telemetry';
import type { CustomTransportStrategy } from '@nestjs/microservices';
import type { Msg, Subscription } from 'nats';
import type { Bus } from './bus';
import type { CallEvent, CallResult } from './call-client';
import { InvokingServer, JETSTREAM } from './handlers';
import { keepStream } from './stream-keeper';
import { confirmSubject, deliverySubject } from './subjects';
import { TurnBuffer } from './turn-buffer';

const CONFIRM_MS = 400;
/** Far below the consumer's limit, which all replicas share. */
const ACKNOWLEDGE_AT = 16;
const STREAM_CHECK_MS = 1000;
/** The consumer's own limit does not count messages that came around the stream. What is left out comes again. */
const MAX_IN_HAND = 512;

function isBatch(value: unknown): value is CloudEvent[] {
  const isEvent = (event: Partial<CloudEvent> | null) =>
    [event?.id, event?.type, event?.source, event?.traceparent, event?.correlationid].every(
      (member) => typeof member === 'string',
    );
  return Array.isArray(value) && value.length > 0 && value.every(isEvent);
}

/** Takes a service's messages and calls from its stream. Each is acknowledged only after its commit. */
export class JetStreamStrategy extends InvokingServer implements CustomTransportStrategy {
  override transportId = JETSTREAM;
  /** The stream and its consumer have been seen to exist. */
  isReady = false;
  private readonly inHand = new Set<string>();
  private readonly unacknowledged: Msg[] = [];
  private readonly committed = new Map<string, string[]>();
  private readonly answers = new TurnBuffer<CallResult>((subject, results) =>
    this.bus.publish(subject, JSON.stringify(results)),
  );
  private subscription: Subscription | undefined;
  private stops: (() => void)[] = [];

  constructor(
    private readonly service: string,
    private readonly bus: Bus,
    private readonly runner: Runner,
    private readonly streamReplicas: number,
  ) {
    super();
  }

  listen(ready: () => void): void {
    const { service, bus } = this;
    this.subscription = bus.subscribe(deliverySubject(service), (message) => this.receive(message), service);
    this.stops = [
      repeat('confirming messages', CONFIRM_MS, () => this.confirm()),
      repeat('checking the stream', STREAM_CHECK_MS, async () => {
        if (!bus.isConnected) return;
        await keepStream(bus.streams, service, this.streamReplicas);
        this.isReady = true;
      }),
    ];
    ready();
  }

  async close(): Promise<void> {
    for (const stop of this.stops.splice(0)) stop();
    if (this.bus.isConnected && !this.subscription?.isClosed()) await this.subscription?.drain();
  }

  /** Tells each producer which of its messages are committed here, so that it can forget them. */
  confirm(): void {
    this.sendAcknowledgements();
    for (const [producer, ids] of this.committed) this.bus.publish(confirmSubject(producer), JSON.stringify(ids));
    this.committed.clear();
  }

  private async receive(message: Msg): Promise<void> {
    const events = this.read(message);
    if (!events) return void message.respond('+TERM');
    if (message.subject.includes('.call.')) {
      // The caller repeats what gets no answer, so a redelivery would add nothing.
      this.acknowledge(message);
      for (const event of events) void this.answer(event as CallEvent);
      return;
    }

    const first = events[0]!;
    const id = messageIdOf(first);
    if (this.inHand.has(id) || this.inHand.size >= MAX_IN_HAND) return;
    this.inHand.add(id);
    try {
      const spans = isTracing() ? events.map((event) => this.startProcessSpan(event)) : [];
      await this.runner.deliver(await Promise.all(events.map((event, index) => this.deliveryOf(event, spans[index]))));
      for (const span of spans) span.end();
    } finally {
      this.inHand.delete(id);
    }
    this.acknowledge(message);
    const ids = this.committed.get(first.source);
    if (ids) ids.push(id);
    else this.committed.set(first.source, [id]);
  }

  /** In bulk, because each write wakes the server. */
  private acknowledge(message: Msg): void {
    if (this.unacknowledged.push(message) >= ACKNOWLEDGE_AT) this.sendAcknowledgements();
  }

  private sendAcknowledgements(): void {
    for (const { reply } of this.unacknowledged.splice(0)) if (reply) this.bus.publish(reply, '+ACK');
  }

  private read(message: Msg): CloudEvent[] | undefined {
    try {
      const events = message.json();
      if (isBatch(events)) return events;
    } catch {
      // Reported below, without the parser's message, which quotes the content.
    }
    log.error(
      { subject: message.subject },
      'dropping a bus message that is no CloudEvents batch; an outbox that holds it will send it again',
    );
    return undefined;
  }

  private async deliveryOf(event: CloudEvent, span: Span | undefined): Promise<Delivery> {
    const origin = originOf(event, span?.traceparent);
    try {
      return {
        event,
        origin,
        command: await this.invoke<Command>(event.type, event.data, { ...origin, sentAt: event.time }),
      };
    } catch (error) {
      // The runner parks it, together with the inbox row.
      const decide = () => {
        throw error;
      };
      return { event, origin, command: { decide } };
    }
  }

  private async answer(event: CallEvent): Promise<void> {
    const span = this.startProcessSpan(event);
    const { replyTo, ticket, request } = event.data;
    try {
      const answer = await this.invoke(event.type, request, originOf(event, span.traceparent));
      if (answer !== undefined) this.answers.add(replyTo, { ticket, answer });
      span.end();
    } catch (err) {
      span.end(undefined, err);
      log.warn({ err, type: event.type, traceId: traceIdOf(span.traceparent) }, 'a call failed, and gets no answer');
    }
  }

  private startProcessSpan({ type, traceparent, id }: CloudEvent): Span {
    const attributes = isTracing()
      ? { ...messagingAttributes('process', this.service, type), 'messaging.message.id': id }
      : undefined;
    return startSpan(`process ${type}`, SpanKind.CONSUMER, traceparent, attributes);
  }
}
