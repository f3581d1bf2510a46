import { publicData, type RecordedEvent, type ServiceName } from '@holdfast/contracts';
import { traceIdOf } from '@holdfast/telemetry';
import type { DataSource } from 'typeorm';
import type { StoredEvent } from './batch';

/** As the driver returns it. */
export type EventRow = Omit<StoredEvent, 'time'> & { time: Date | string };

export function recordedEventOf(service: ServiceName, event: EventRow): RecordedEvent {
  const { type, aggregate, version, cause, actor } = event;
  return {
    service,
    type,
    aggregate,
    streamId: event.stream,
    version,
    storeId: event.store_id,
    correlationId: event.correlation_id,
    cause,
    actor,
    traceId: traceIdOf(event.traceparent),
    time: new Date(event.time).toISOString(),
    data: publicData(event.data),
  };
}

/** A store's events in this service, for one correlation id or on the stream with that id. */
export async function readTimeline(
  database: DataSource,
  service: ServiceName,
  correlationId: string,
  storeId: string,
): Promise<RecordedEvent[]> {
  const rows = await database.query<EventRow[]>(
    `SELECT * FROM events WHERE (stream = $1 OR (correlation_id = $1 AND correlation_id <> stream)) AND store_id = $2
     ORDER BY time, version LIMIT 1000`,
    [correlationId, storeId],
  );
  return rows.map((row) => recordedEventOf(service, row));
}
