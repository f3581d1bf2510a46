import { defineQuery, type ServiceName } from './channels';
import type { RecordedEvent } from './recorded-event';

export interface DeadLetter {
  readonly id: string;
  readonly service: ServiceName;
  readonly kind: 'message' | 'job';
  readonly type: string;
  readonly storeId: string | null;
  readonly correlationId: string;
  readonly error: string;
  readonly createdAt: string;
}

export interface CrashPoint {
  readonly name: string;
  readonly service: string;
  readonly description: string;
}

/** Work that waits, by kind. */
export type Backlog = readonly {
  readonly kind: 'stream' | 'outbox' | 'job' | 'dead_letter';
  /** The aggregate, the destination, or the type of job or message. */
  readonly name: string;
  readonly count: number;
  readonly oldestAgeSeconds: number;
  readonly oldestId: string;
}[];

/** What every service answers. Arming and retrying are for operators, who repeat them if no answer comes. */
export const operationsOf = (service: ServiceName) => ({
  timeline: defineQuery<{ correlationId: string; storeId: string }, RecordedEvent[]>(service, 'timeline'),
  backlog: defineQuery<object, Backlog>(service, 'backlog'),
  deadLetters: defineQuery<{ before?: string; limit: number }, DeadLetter[]>(service, 'dead-letters'),
  retryDeadLetter: defineQuery<{ id: string }, boolean>(service, 'retry-dead-letter'),
  crashPoints: defineQuery<object, CrashPoint[]>(service, 'crash-points'),
  armCrash: defineQuery<{ point: string }, boolean>(service, 'arm-crash'),
});
