import type { Topic } from '@holdfast/contracts';
import { log } from '@holdfast/telemetry';
import { connect, Events, type JetStreamManager, type Msg, type NatsConnection, type Subscription } from 'nats';
import { natsOptionsOf } from './nats-options';
import { topicSubject } from './subjects';

/** A process's connection to NATS. Nothing sent through it is assumed to arrive. */
export class Bus {
  isConnected = true;

  private constructor(
    private readonly connection: NatsConnection,
    readonly streams: JetStreamManager,
  ) {
    void this.followStatus();
  }

  /** Waits for as long as NATS is away. */
  static async connect(natsUrl: string, name: string): Promise<Bus> {
    const connection = await connect({ ...natsOptionsOf(natsUrl), name });
    return new Bus(connection, await connection.jetstreamManager({ checkAPI: false, timeout: 2000 }));
  }

  /** True once the client has given up, as it does when its credentials are refused. */
  get isClosed(): boolean {
    return this.connection.isClosed();
  }

  publish(subject: string, payload: Uint8Array | string): void {
    if (this.isConnected && !this.isClosed) this.connection.publish(subject, payload);
  }

  /** With a queue, one of its subscribers gets each message. */
  subscribe(subject: string, receive: (message: Msg) => unknown, queue?: string): Subscription {
    const guarded = async (message: Msg) => {
      try {
        await receive(message);
      } catch (err) {
        log.warn({ err, subject }, 'a bus message was not handled');
      }
    };
    return this.connection.subscribe(subject, {
      queue,
      callback: (error, message) => void (error ?? guarded(message)),
    });
  }

  broadcast<Data>({ topic }: Topic<Data>, data: NoInfer<Data>): void {
    this.publish(topicSubject(topic), JSON.stringify(data));
  }

  /** Gives a function that stops listening. */
  listen<Data>({ topic }: Topic<Data>, receive: (data: Data) => unknown): () => void {
    const subscription = this.subscribe(topicSubject(topic), (message) => receive(message.json<Data>()));
    return () => subscription.unsubscribe();
  }

  async close(): Promise<void> {
    if (this.isConnected && !this.isClosed) await this.connection.flush();
    await this.connection.close();
  }

  private async followStatus(): Promise<void> {
    for await (const { type } of this.connection.status()) {
      if (type !== Events.Disconnect && type !== Events.Reconnect) continue;
      this.isConnected = type === Events.Reconnect;
      log.warn(this.isConnected ? 'NATS is back' : 'NATS is away');
    }
  }
}
