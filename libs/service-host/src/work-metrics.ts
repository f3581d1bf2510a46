import type { Backlog, ServiceName } from '@holdfast/contracts';
import { readBacklog, type Runner } from '@holdfast/event-store';
import { consumerLag, type Bus } from '@holdfast/messaging';
import type { AnyAggregate } from '@holdfast/rules';
import { metrics } from '@holdfast/telemetry';
import { setTimeout as sleep } from 'node:timers/promises';
import { Counter, Gauge } from 'prom-client';
import type { DataSource } from 'typeorm';

const READ_LIMIT_MS = 2000;

type Waiting = Backlog[number];

const BACKLOG_GAUGES: readonly [name: string, Waiting['kind'], 'count' | 'oldestAgeSeconds', help: string][] = [
  ['outbox_messages', 'outbox', 'count', 'Bus messages that their receiver has not confirmed.'],
  ['outbox_oldest_age_seconds', 'outbox', 'oldestAgeSeconds', 'Age of the oldest unconfirmed bus message.'],
  ['in_flight', 'stream', 'count', 'Checkouts, payments and the like that wait for the system.'],
  ['in_flight_oldest_age_seconds', 'stream', 'oldestAgeSeconds', 'The longest that one has gone without a step.'],
  ['jobs_due', 'job', 'count', 'Jobs that are due and that no worker has taken.'],
  ['jobs_oldest_due_age_seconds', 'job', 'oldestAgeSeconds', 'How long the oldest of them has been due.'],
  ['dead_letters', 'dead_letter', 'count', 'Messages and jobs that are parked.'],
];

/**
 * One read for all the gauges of a scrape. It gives undefined when the server is away or slow, because a scrape must not
 * fail just when it is needed.
 */
function sharedRead<Value>(read: () => Promise<Value>): () => Promise<Value | undefined> {
  let reading: Promise<Value | undefined> | undefined;
  return () => {
    reading ??= read()
      .catch(() => undefined)
      .finally(() => (reading = undefined));
    return Promise.race([reading, sleep(READ_LIMIT_MS, undefined, { ref: false })]);
  };
}

/** The metrics that every service has. Gauges are read when they are scraped, and are the same on each replica. */
export function exposeWorkMetrics(
  service: ServiceName,
  aggregates: readonly AnyAggregate[],
  database: DataSource,
  bus: Bus,
  runner: Runner,
): void {
  const backlog = sharedRead(() => readBacklog(database, aggregates));
  const lag = sharedRead(() => consumerLag(bus.streams, service));
  const gauge = (name: string, help: string, read: () => Promise<number | undefined>) =>
    new Gauge({
      name: `holdfast_${name}`,
      help,
      registers: [metrics],
      async collect() {
        const value = await read();
        if (value === undefined) this.remove({});
        else this.set(value);
      },
    });

  for (const [name, kind, measure, help] of BACKLOG_GAUGES) {
    const combine = measure === 'count' ? (a: number, b: number) => a + b : Math.max;
    gauge(name, help, async () =>
      (await backlog())?.reduce((all, group) => (group.kind === kind ? combine(all, group[measure]) : all), 0),
    );
  }
  gauge('consumer_lag_messages', "Messages in the service's stream that it has not acknowledged.", lag);
  gauge('database_up', '1 if PostgreSQL answered this scrape.', async () => Number((await backlog()) !== undefined));
  gauge('bus_up', '1 if JetStream answered this scrape.', async () => Number((await lag()) !== undefined));

  // Counted in a plain map, which costs a commit less than prom-client's labels would.
  const committed = new Map<string, number>();
  runner.onCommit(({ events }) => {
    for (const { type } of events) committed.set(type, (committed.get(type) ?? 0) + 1);
  });
  new Counter({
    name: 'holdfast_events_total',
    help: 'Events that this process has committed.',
    labelNames: ['type'],
    registers: [metrics],
    collect() {
      for (const [type, count] of committed) this.inc({ type }, count);
      committed.clear();
    },
  });
}
