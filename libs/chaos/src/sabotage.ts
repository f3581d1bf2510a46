import type { ServiceName } from '@holdfast/contracts';
import { deliverySubject, natsOptionsOf } from '@holdfast/messaging';
import type { Stack } from '@holdfast/testing';
import { connect, type Msg, type NatsConnection } from 'nats';
import { randomUUID } from 'node:crypto';
import { cpSync, rmSync } from 'node:fs';

// Ways to hurt a system that this process has started, for the campaign and the recovery tests.

export function pidsOf(stack: Stack, name: string): number[] {
  return stack.info().processes.flatMap((entry) => (entry.name === name ? [entry.pid] : []));
}

export function signal(pids: readonly number[], name: NodeJS.Signals): void {
  for (const pid of pids) {
    try {
      process.kill(pid, name);
    } catch (error) {
      // Another fault was first.
      if ((error as NodeJS.ErrnoException).code !== 'ESRCH') throw error;
    }
  }
}

/** Freezes every NATS node while its store is handled, and then sends `after`. */
function whileNatsIsFrozen(stack: Stack, after: NodeJS.Signals, handle: (storeDir: string) => void): void {
  const pids = pidsOf(stack, 'nats');
  signal(pids, 'SIGSTOP');
  try {
    stack.info().natsStoreDirs.forEach(handle);
  } finally {
    signal(pids, after);
  }
}

export function remove(folder: string): void {
  rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
}

export function wipeNats(stack: Stack): void {
  whileNatsIsFrozen(stack, 'SIGKILL', remove);
}

/** Copies the NATS store. The function that it gives restarts NATS on that copy, as a power cut would. */
export function copyNatsStore(stack: Stack): () => void {
  const copyOf = (storeDir: string) => `${storeDir}-copy`;
  const copy = (from: string, to: string) => {
    remove(to);
    try {
      cpSync(from, to, { recursive: true });
    } catch (error) {
      // A node that was wiped a moment ago has no store yet.
      if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw error;
    }
  };
  whileNatsIsFrozen(stack, 'SIGCONT', (storeDir) => copy(storeDir, copyOf(storeDir)));
  return () => whileNatsIsFrozen(stack, 'SIGKILL', (storeDir) => copy(copyOf(storeDir), storeDir));
}

export interface SeenMessage {
  readonly subject: string;
  readonly text: string;
}

/** A seat on the system's own bus. */
export class Wiretap {
  private constructor(readonly connection: NatsConnection) {}

  static async open(stack: Stack): Promise<Wiretap> {
    return new Wiretap(await connect(natsOptionsOf(stack.info().natsUrl)));
  }

  /** Copies what is sent to any service, until the function that it gives is called. */
  record(limit = 2000): () => SeenMessage[] {
    const seen: SeenMessage[] = [];
    const subscription = this.connection.subscribe('holdfast.to.>', {
      max: limit,
      callback: (error, message) => void (error ?? seen.push({ subject: message.subject, text: message.string() })),
    });
    return () => (subscription.unsubscribe(), seen);
  }

  /** Takes a share of a service's deliveries, as another replica would, until the function that it gives is called. */
  intercept(service: ServiceName, take: (message: Msg) => void): () => void {
    const subscription = this.connection.subscribe(deliverySubject(service), {
      queue: service,
      callback: (error, message) => void (error ?? take(message)),
    });
    return () => subscription.unsubscribe();
  }

  repeat({ subject, text }: SeenMessage): void {
    this.connection.publish(subject, text);
  }

  /** Under a new id the inbox does not know it, just as if its row had been pruned. */
  repeatAsNew({ subject, text }: SeenMessage): void {
    const id = `msg_${randomUUID()}`;
    const events = (JSON.parse(text) as object[]).map((event, index) => ({ ...event, id: `${id}.${index}` }));
    this.repeat({ subject, text: JSON.stringify(events) });
  }

  close(): Promise<void> {
    return this.connection.close();
  }
}
