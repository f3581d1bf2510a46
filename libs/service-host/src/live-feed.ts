import {
  EVERY_STORE,
  Heartbeat,
  LiveEvents,
  Watching,
  type RecordedEvent,
  type ServiceName,
} from '@holdfast/contracts';
import { recordedEventOf, type StoredEvent, type Runner } from '@holdfast/event-store';
import type { Bus } from '@holdfast/messaging';
import { hostname } from 'node:os';

const WATCH_LASTS_MS = 3000;
const EVENTS_PER_SECOND = 600;
/** Less than the whole, so that one busy store does not silence the others. */
const STORE_EVENTS_PER_SECOND = 300;
/** Larger data, such as a chunk of an import, is left out. */
const MAX_DATA_CHARACTERS = 2000;
const EVENTS_PER_MESSAGE = 100;

/** Publishes committed events for the event stream. It does nothing while nobody watches, and a bounded amount otherwise. */
export class LiveFeed {
  private readonly instance = `${hostname()}:${process.pid}`;
  private readonly startedAtMs = Date.now();
  /** A new process may finish interrupted work before it hears who watches. */
  private readonly watchedUntilMs = new Map([[EVERY_STORE, this.startedAtMs + WATCH_LASTS_MS]]);
  private readonly sentThisSecond = new Map<string, number>();
  private anyWatchedUntilMs = this.startedAtMs + WATCH_LASTS_MS;
  private skipped: Record<string, number> = {};
  private second = 0;
  private sequence = 0;

  constructor(
    private readonly service: ServiceName,
    private readonly bus: Pick<Bus, 'listen' | 'broadcast'>,
  ) {
    bus.listen(Watching, ({ storeIds }) => this.noteWatchers(storeIds));
  }

  offer(committed: readonly StoredEvent[]): void {
    const nowMs = Date.now();
    if (committed.length === 0) return;
    // If the watchers were only out of reach, the gap tells them that they missed something.
    if (nowMs > this.anyWatchedUntilMs) return void this.sequence++;

    const isWatched = (storeId: string) => nowMs <= (this.watchedUntilMs.get(storeId) ?? 0);
    const events: RecordedEvent[] = [];
    for (const event of committed) {
      const storeId = event.store_id ?? '';
      if (!isWatched(EVERY_STORE) && !isWatched(storeId)) continue;
      if (this.takeAllowance(storeId, nowMs)) events.push(this.recorded(event));
      else this.skipped[storeId] = (this.skipped[storeId] ?? 0) + 1;
    }
    while (events.length > 0) this.publish(events.splice(0, EVENTS_PER_MESSAGE));
  }

  private noteWatchers(storeIds: readonly string[]): void {
    const { service, instance, watchedUntilMs } = this;
    const nowMs = Date.now();
    for (const [storeId, untilMs] of watchedUntilMs) if (untilMs < nowMs) watchedUntilMs.delete(storeId);
    this.anyWatchedUntilMs = nowMs + WATCH_LASTS_MS;
    for (const storeId of storeIds) watchedUntilMs.set(storeId, this.anyWatchedUntilMs);
    if (Object.keys(this.skipped).length > 0) this.publish([]);
    this.bus.broadcast(Heartbeat, { service, instance, sequence: this.sequence, uptimeMs: nowMs - this.startedAtMs });
  }

  private takeAllowance(storeId: string, nowMs: number): boolean {
    const sent = this.sentThisSecond;
    if (this.second !== Math.floor(nowMs / 1000)) sent.clear();
    this.second = Math.floor(nowMs / 1000);
    const [ofAll, ofStore] = [sent.get(EVERY_STORE) ?? 0, sent.get(storeId) ?? 0];
    if (ofAll >= EVENTS_PER_SECOND || ofStore >= STORE_EVENTS_PER_SECOND) return false;
    sent.set(EVERY_STORE, ofAll + 1).set(storeId, ofStore + 1);
    return true;
  }

  private recorded(event: StoredEvent): RecordedEvent {
    const isLarge = JSON.stringify(event.data).length > MAX_DATA_CHARACTERS;
    return recordedEventOf(this.service, isLarge ? { ...event, data: {} } : event);
  }

  private publish(events: readonly RecordedEvent[]): void {
    const { service, instance, skipped } = this;
    this.skipped = {};
    this.bus.broadcast(LiveEvents, { service, instance, sequence: ++this.sequence, events, skipped });
  }
}

export function startLiveFeed(service: ServiceName, bus: Bus, runner: Runner): void {
  const feed = new LiveFeed(service, bus);
  runner.onCommit(({ events }) => feed.offer(events));
}
