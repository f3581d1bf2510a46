import { Heartbeat, LiveEvents, Watching, type RecordedEvent, type ServiceName } from '@holdfast/contracts';
import { recordedEventOf, type Runner } from '@holdfast/event-store';
import type { Bus } from '@holdfast/messaging';

const WATCH_LASTS_MS = 3000;
const EVENTS_PER_SECOND = 300;
/** Larger data, such as a chunk of an import, is left out. */
const MAX_DATA_CHARACTERS = 2000;

/** Publishes committed events for the event stream. It does nothing while nobody watches, and a bounded amount otherwise. */
export function startLiveFeed(service: ServiceName, bus: Bus, runner: Runner): void {
  let watchedUntilMs = 0;
  let second = 0;
  let allowance = 0;

  bus.listen(Watching, () => {
    watchedUntilMs = Date.now() + WATCH_LASTS_MS;
    bus.broadcast(Heartbeat, { service, instance: String(process.pid) });
  });

  runner.onCommit((commit) => {
    const nowMs = Date.now();
    if (nowMs > watchedUntilMs || commit.events.length === 0) return;
    if (second !== Math.floor(nowMs / 1000)) [second, allowance] = [Math.floor(nowMs / 1000), EVENTS_PER_SECOND];

    const events: RecordedEvent[] = [];
    const skipped: Record<string, number> = {};
    for (const event of commit.events) {
      if (allowance-- > 0)
        events.push(
          recordedEventOf(
            service,
            JSON.stringify(event.data).length > MAX_DATA_CHARACTERS ? { ...event, data: {} } : event,
          ),
        );
      else skipped[event.store_id ?? ''] = (skipped[event.store_id ?? ''] ?? 0) + 1;
    }
    bus.broadcast(LiveEvents, { events, skipped });
  });
}
