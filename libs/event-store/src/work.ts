import type { Command, Need, Refusal, Streams } from '@holdfast/rules';
import { log, traceIdOf } from '@holdfast/telemetry';
import type { Batch, StoredJob } from './batch';
import { deadLetterRow } from './dead-letters';
import { messageIdOf, type CloudEvent, type Origin } from './envelope';
import { recordTable } from './snapshot-reader';

/** Something that waits in the runner's queue, and commits whole or not at all. */
export interface Work<Result = unknown> {
  /** How many commands it holds. */
  readonly size: number;
  readonly traceparents: readonly string[];
  /** Someone is waiting, so it is refused when the queue is full or the database is away for long. */
  readonly isImpatient: boolean;
  needs(): readonly Need[];
  /** May run many times. */
  apply(batch: Batch): Result;
  /** Present if the work can give up one of its commands, and go on without it. */
  readonly parts?: Parts;
}

export interface Parts {
  /** The command that `apply` reached last. */
  readonly current: number;
  /** Makes `apply` stop after this many commands, to find the one that cannot be stored. */
  limit: number;
  /** False if that command was parked already. */
  park(index: number, error: unknown): boolean;
}

export function commandWork<Result>(
  command: Command,
  origin: Origin,
  read: (streams: Streams) => Result,
  job?: StoredJob,
): Work<Result | Refusal> {
  return {
    size: 1,
    traceparents: [origin.traceparent],
    isImpatient: !job,
    needs: () => command.needs ?? [],
    apply(batch) {
      const refusal = batch.execute(command, origin);
      if (job) batch.finishJob(job);
      return refusal ?? read(batch.workspace.streamsOf(origin.storeId));
    },
  };
}

export interface Delivery {
  readonly event: CloudEvent;
  readonly origin: Origin;
  readonly command: Command;
}

const INBOX = recordTable('inbox', `'true'::json`);

/** One bus message: all of its effects commit together with its inbox row. */
export class MessageWork implements Work<void>, Parts {
  readonly isImpatient = false;
  readonly parts = this;
  readonly size: number;
  current = 0;
  limit = Infinity;
  private readonly id: string;
  private readonly parked = new Map<number, unknown>();

  constructor(private readonly deliveries: readonly Delivery[]) {
    this.size = deliveries.length;
    this.id = messageIdOf(deliveries[0]!.event);
  }

  get traceparents(): string[] {
    return this.deliveries.map(({ origin }) => origin.traceparent);
  }

  needs(): Need[] {
    // A repeat is rare, so the inbox is not read until its key has refused one.
    const needs: Need[] = [{ aggregate: INBOX, column: 'id', value: this.id, fresh: true }];
    this.deliveries.forEach(({ command }, index) => {
      if (!this.parked.has(index) && command.needs)
        needs.push(...command.needs.filter(({ value }) => typeof value === 'string'));
    });
    return needs;
  }

  apply(batch: Batch): void {
    if (batch.inbox.has(this.id) || batch.record(INBOX, this.id)) return;
    batch.inbox.add(this.id);
    for (const [index, { event, origin, command }] of this.deliveries.entries()) {
      if (index >= this.limit) break;
      this.current = index;
      if (this.parked.has(index)) {
        batch.deadLetters.push(deadLetterRow('message', event.type, origin, event, this.parked.get(index)));
        continue;
      }
      const refusal = batch.attempt(command, origin);
      // Nobody is there to be told, and dropping it could lose money.
      if (refusal) throw new Error(`refused: ${refusal.detail}`);
    }
  }

  park(index: number, err: unknown): boolean {
    if (this.parked.has(index)) return false;
    this.parked.set(index, err);
    const { event, origin } = this.deliveries[index]!;
    log.error({ err, type: event.type, traceId: traceIdOf(origin.traceparent) }, 'parking a message as a dead letter');
    return true;
  }
}
