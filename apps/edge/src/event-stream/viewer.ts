import type { Identity, StreamNotices } from '@holdfast/contracts';
import type { Writable } from 'node:stream';

/** What may wait for one slow reader. Past it, events are counted and dropped. */
const MAX_UNSENT_BYTES = 256 * 1024;

/** `books` is every role but till, as for the routes that show the same things. */
export type Audience = 'all' | 'books' | 'admin';

export interface Frame {
  readonly text: string;
  readonly audience: Audience;
  /** How many recorded events it stands for. */
  readonly events: number;
}

export function noticeText<Name extends keyof StreamNotices>(name: Name, data: StreamNotices[Name]): string {
  return `event: ${name}\ndata: ${JSON.stringify(data)}\n\n`;
}

/** One open connection. */
export class Viewer {
  /** Set from the first frame that did not fit, until the reader has caught up. */
  private dropped: { events: number; hasNotices: boolean } | undefined;

  constructor(
    private readonly role: Identity['role'],
    private readonly connection: Writable,
  ) {
    connection.on('drain', () => this.catchUp());
  }

  mayRead({ audience }: Frame): boolean {
    return audience === 'all' || this.role === 'admin' || (audience === 'books' && this.role !== 'till');
  }

  /** For what was asked for, or is worth nothing later. */
  write(text: string): void {
    if (!this.dropped && !this.connection.writableEnded) this.connection.write(text);
  }

  show(frame: Frame): void {
    if (!this.mayRead(frame)) return;
    if (this.connection.writableLength > MAX_UNSENT_BYTES) this.dropped ??= { events: 0, hasNotices: false };
    if (!this.dropped) return this.write(frame.text);
    this.dropped.events += frame.events;
    this.dropped.hasNotices ||= frame.events === 0;
  }

  private catchUp(): void {
    if (!this.dropped) return;
    const { events, hasNotices } = this.dropped;
    this.dropped = undefined;
    if (events > 0) this.write(noticeText('skipped', { count: events }));
    if (hasNotices) this.write(noticeText('reset', { reason: 'feed_interrupted' }));
  }
}
