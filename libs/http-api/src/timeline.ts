import { operationsOf, SERVICES, type RecordedEvent, type ServiceName } from '@holdfast/contracts';
import type { Queries } from '@holdfast/messaging';
import { AnyObject, Choice, Choices, Integer, List, Text, Time } from './fields';

class TimelineEvent {
  @Choice(SERVICES) service!: string;
  @Text() type!: string;
  @Text() aggregate!: string;
  @Text() streamId!: string;
  @Integer() version!: number;
  @Text({ nullable: true }) storeId!: string | null;
  @Text() correlationId!: string;
  @Text({ description: 'The route, message or job that led to it.' }) cause!: string;
  @Text({ nullable: true, description: 'The key behind it.' }) actor!: string | null;
  @Text() traceId!: string;
  @Time() time!: string;
  @AnyObject() data!: object;
}

export class Timeline {
  @List(() => TimelineEvent, { description: 'Oldest first.' }) data!: TimelineEvent[];
  @Choices(SERVICES, { description: 'Services that did not answer, whose events are missing.' }) unavailable!: string[];
}

/** Merges a service's own events for one correlation id with those that the others have. */
export async function mergedTimeline(
  queries: Queries,
  own: readonly RecordedEvent[],
  others: readonly ServiceName[],
  subject: { correlationId: string; storeId: string },
): Promise<Timeline> {
  const unavailable: ServiceName[] = [];
  const theirs = await Promise.all(
    others.map((service) =>
      queries
        .ask(operationsOf(service).timeline, subject)
        .catch((): RecordedEvent[] => (unavailable.push(service), [])),
    ),
  );
  return { data: [own, ...theirs].flat().sort((a, b) => Date.parse(a.time) - Date.parse(b.time)), unavailable };
}
