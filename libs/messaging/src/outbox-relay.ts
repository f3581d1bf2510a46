import { repeat, type Commit, type Outbox } from '@holdfast/event-store';
import type { Bus } from './bus';
import { hasCaughtUp } from './stream-keeper';
import { confirmSubject, deliverySubject, messageSubject } from './subjects';

const RECOVERY_MS = 1000;
const RECOVERY_ROWS = 200;
const STRANDED_MS = 10_000;
const STRANDED_ROWS = 100;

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
      if (!this.bus.isConnected) return;
      await this.deliverStranded(destination);
      await this.publishOverdue(destination);
    }
  }

  /** A stream that has lost a node can stop delivering, so what has waited long goes around it. */
  private async deliverStranded(destination: string): Promise<void> {
    for (const payload of await this.outbox.takeOverdue(destination, STRANDED_ROWS, STRANDED_MS))
      this.bus.publish(deliverySubject(destination), payload);
  }

  private async publishOverdue(destination: string): Promise<void> {
    // Copies would only lengthen the line at a receiver that is away or behind.
    while (this.bus.isConnected && (await hasCaughtUp(this.bus.streams, destination).catch(() => false))) {
      const payloads = await this.outbox.takeOverdue(destination, RECOVERY_ROWS);
      for (const payload of payloads) this.bus.publish(messageSubject(destination, this.service), payload);
      if (payloads.length < RECOVERY_ROWS) return;
    }
  }
}
