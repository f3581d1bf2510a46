import { randomBytes } from 'node:crypto';
import { noticeText, type Frame, type Viewer } from './viewer';

export const FRAMES_KEPT = 1000;

/** The numbered frames of one store, or of all stores, and those who watch them. */
export class Channel {
  readonly viewers = new Set<Viewer>();
  lastWatchedAtMs = Date.now();
  /** Tells its ids from those of another replica, or of an earlier time of watching. */
  private readonly epoch = randomBytes(6).toString('hex');
  private readonly kept: Frame[] = [];
  private count = 0;

  join(viewer: Viewer, lastEventId: string | undefined): void {
    const missed = lastEventId ? this.framesAfter(lastEventId) : [];
    for (const frame of missed ?? []) if (viewer.mayRead(frame)) viewer.write(frame.text);
    if (!missed) viewer.write(this.idLine() + noticeText('reset', { reason: 'cannot_resume' }));
    viewer.write(this.idLine() + noticeText('ready', {}));
    this.viewers.add(viewer);
  }

  add({ text, audience, events }: Frame): void {
    const slot = this.count++ % FRAMES_KEPT;
    const frame = (this.kept[slot] = { text: this.idLine() + text, audience, events });
    for (const viewer of this.viewers) viewer.show(frame);
  }

  private idLine(): string {
    return `id: ${this.epoch}-${this.count}\n`;
  }

  private framesAfter(id: string): Frame[] | undefined {
    const [, epoch, digits] = /^(\w+)-(\d+)$/.exec(id) ?? [];
    const seen = Number(digits);
    if (epoch !== this.epoch || seen > this.count || this.count - seen > FRAMES_KEPT) return undefined;
    return Array.from({ length: this.count - seen }, (_, index) => this.kept[(seen + index) % FRAMES_KEPT]!);
  }
}
