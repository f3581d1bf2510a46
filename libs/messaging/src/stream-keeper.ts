import { log } from '@holdfast/telemetry';
import { AckPolicy, DiscardPolicy, nanos, NatsError, RetentionPolicy, StorageType, type JetStreamManager } from 'nats';
import { deliverySubject, streamOf } from './subjects';

const MAX_STREAM_BYTES = 128 * 1024 * 1024;
const MAX_AGE_MS = 60_000;
/** Bounds what a service holds in memory while its database is slow. */
const MAX_UNACKNOWLEDGED = 256;
const ACK_WAIT_MS = 3000;

function unlessMissing(error: unknown): undefined {
  if (error instanceof NatsError && error.code === '404') return undefined;
  throw error;
}

/** Makes a service's stream and consumer if they are missing, and anew if the consumer sits past the stream's end. */
export async function keepStream(
  { streams, consumers }: JetStreamManager,
  service: string,
  replicas: number,
): Promise<void> {
  const name = streamOf(service);
  // The consumer is read first, so that a stream which grows in between cannot make it look ahead.
  const consumer = await consumers.info(name, service).catch(unlessMissing);
  const stream = await streams.info(name).catch(unlessMissing);
  if (stream && consumer && consumer.delivered.stream_seq <= stream.state.last_seq) return;

  if (!stream) {
    await streams.add({
      name,
      subjects: [`holdfast.to.${service}.>`],
      // A work queue would rewrite its files at each acknowledgement. What ages out unread, an outbox sends again.
      retention: RetentionPolicy.Limits,
      max_age: nanos(MAX_AGE_MS),
      storage: StorageType.File,
      discard: DiscardPolicy.Old,
      max_bytes: MAX_STREAM_BYTES,
      num_replicas: replicas,
    });
  } else if (consumer) {
    log.warn('the consumer is past the end of its stream, and is made anew');
    await consumers.delete(name, service).catch(unlessMissing);
  }
  await consumers.add(name, {
    durable_name: service,
    deliver_subject: deliverySubject(service),
    deliver_group: service,
    ack_policy: AckPolicy.Explicit,
    ack_wait: nanos(ACK_WAIT_MS),
    max_ack_pending: MAX_UNACKNOWLEDGED,
  });
}

/** True if the service is listening and has been handed all that its stream holds. */
export async function hasCaughtUp({ consumers }: JetStreamManager, service: string): Promise<boolean> {
  const consumer = await consumers.info(streamOf(service), service).catch(unlessMissing);
  return consumer?.push_bound === true && consumer.num_pending === 0;
}

/** How many messages the service's stream holds that it has not acknowledged. */
export async function consumerLag({ consumers }: JetStreamManager, service: string): Promise<number> {
  const consumer = await consumers.info(streamOf(service), service);
  return consumer.num_pending + consumer.num_ack_pending;
}
