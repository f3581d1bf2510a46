import { repeat, type Commit, type Outbox } from '@holdfast/event-store';
import type { Bus } from './bus';
import { hasCaughtUp } from './stream-keeper';
import { confirmSubject, messageSubject } from './subjects';

const RECOVERY_MS = 1000;
const RECOVERY_ROWS = 200;

/**
 * Publishes what a commit put in the outbox, and again until its receiver confirms it. That confirmation says more than
 * JetStream's would, so none is asked for. No Nats-Msg-Id is set, so JetStream never drops a repeat that is needed.
 */
export class OutboxRelay {
  readonly stop: () => void;

  constructor(
    private readonly service: string,
    private readonly bus: Bus,
    private readonly outbox: Outbox,
  ) {
    bus.subscribe(confirmSubject(service), (message) => outbox.confirm(message.json<string[]>()), service);
    this.stop = repeat('publishing overdue messages', RECOVERY_MS, () => this.recover());
  }

  publish({ messages }: Commit): void {
    for (const { destination, payload } of messages)
      this.bus.publish(messageSubject(destination, this.service), payload);
  }

  private async recover(): Promise<void> {
    for (const destination of await this.outbox.overdueDestinations()) {
      // Copies would only lengthen the line at a receiver that is away or behind.
      while (this.bus.isConnected && (await hasCaughtUp(this.bus.streams, destination))) {
        const payloads = await this.outbox.takeOverdue(destination, RECOVERY_ROWS);
        for (const payload of payloads) this.bus.publish(messageSubject(destination, this.service), payload);
        if (payloads.length < RECOVERY_ROWS) break;
      }
    }
  }
}
