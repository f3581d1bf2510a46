import {
  BreakerChanged,
  EVERY_STORE,
  Heartbeat,
  LiveEvents,
  Watching,
  type FeedPosition,
  type ServiceName,
} from '@holdfast/contracts';
import type { Bus } from '@holdfast/messaging';
import { Channel } from './channel';
import { noticeText, type Audience, type Frame, type Viewer } from './viewer';

const TICK_MS = 1000;
/** How long a store stays watched after its last viewer left, so that the viewer can resume. */
export const LINGER_MS = 30_000;

const audienceOf = (service: ServiceName): Audience =>
  service === 'reconcile' || service === 'merchant' ? 'books' : 'all';

/** Gathers the services' events into channels. With no channel it has no subscription and no timer. */
export class Hub {
  private readonly channels = new Map<string, Channel>();
  /** The last sequence number heard from each process. */
  private readonly sequences = new Map<string, number>();
  /** Processes whose heartbeat has been heard. */
  private readonly greeted = new Set<string>();
  private stops: (() => void)[] = [];
  private startedAtMs = 0;

  constructor(private readonly bus: Pick<Bus, 'listen' | 'broadcast'>) {}

  /** Gives a function that leaves. */
  join(storeId: string, viewer: Viewer, lastEventId: string | undefined): () => void {
    const channel = this.channels.get(storeId) ?? this.open(storeId);
    channel.join(viewer, lastEventId);
    return () => {
      channel.viewers.delete(viewer);
      channel.lastWatchedAtMs = Date.now();
    };
  }

  private open(storeId: string): Channel {
    const channel = new Channel();
    if (this.channels.size === 0) this.start();
    this.channels.set(storeId, channel);
    this.bus.broadcast(Watching, { storeIds: [storeId] });
    return channel;
  }

  private start(): void {
    const { bus } = this;
    const timer = setInterval(() => this.tick(), TICK_MS).unref();
    this.startedAtMs = Date.now();
    this.sequences.clear();
    this.greeted.clear();
    this.stops = [
      () => clearInterval(timer),
      bus.listen(LiveEvents, (message) => this.onEvents(message)),
      bus.listen(Heartbeat, (heartbeat) => this.onHeartbeat(heartbeat)),
      bus.listen(BreakerChanged, (breaker) =>
        this.addToAll({ text: noticeText('breaker', breaker), audience: 'admin', events: 0 }),
      ),
    ];
  }

  private tick(): void {
    for (const [storeId, { viewers, lastWatchedAtMs }] of this.channels)
      if (viewers.size === 0 && Date.now() - lastWatchedAtMs > LINGER_MS) this.channels.delete(storeId);
    if (this.channels.size > 0) this.bus.broadcast(Watching, { storeIds: [...this.channels.keys()] });
    else for (const stop of this.stops.splice(0)) stop();
  }

  private onEvents(message: NonNullable<typeof LiveEvents.data>): void {
    this.follow(message, 1);
    const audience = audienceOf(message.service);
    for (const [storeId, count] of Object.entries(message.skipped))
      this.add(storeId, { text: noticeText('skipped', { count }), audience, events: count });
    for (const event of message.events)
      this.add(event.storeId ?? '', { text: `data: ${JSON.stringify(event)}\n\n`, audience, events: 1 });
  }

  private onHeartbeat(heartbeat: NonNullable<typeof Heartbeat.data>): void {
    const { service, instance, uptimeMs } = heartbeat;
    // The process that a new one replaces may have died between a commit and its publication.
    if (!this.greeted.has(instance) && uptimeMs < Date.now() - this.startedAtMs) this.interrupt();
    this.greeted.add(instance);
    this.follow(heartbeat, 0);
    const frame: Frame = { text: noticeText('heartbeat', { service, instance }), audience: 'admin', events: 0 };
    for (const { viewers } of this.channels.values())
      for (const viewer of viewers) if (viewer.mayRead(frame)) viewer.write(frame.text);
  }

  private follow({ instance, sequence }: FeedPosition, step: number): void {
    const last = this.sequences.get(instance);
    if (last !== undefined && sequence !== last + step) this.interrupt();
    this.sequences.set(instance, sequence);
  }

  private interrupt(): void {
    this.addToAll({ text: noticeText('reset', { reason: 'feed_interrupted' }), audience: 'all', events: 0 });
  }

  private add(storeId: string, frame: Frame): void {
    this.channels.get(storeId)?.add(frame);
    this.channels.get(EVERY_STORE)?.add(frame);
  }

  private addToAll(frame: Frame): void {
    for (const channel of this.channels.values()) channel.add(frame);
  }
}
