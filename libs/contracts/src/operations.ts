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

/** What every service answers. Arming and retrying are for operators, who repeat them if no answer comes. */
export const operationsOf = (service: ServiceName) => ({
  timeline: defineQuery<{ correlationId: string; storeId: string }, RecordedEvent[]>(service, 'timeline'),
  deadLetters: defineQuery<{ before?: string; limit: number }, DeadLetter[]>(service, 'dead-letters'),
  retryDeadLetter: defineQuery<{ id: string }, boolean>(service, 'retry-dead-letter'),
  crashPoints: defineQuery<object, CrashPoint[]>(service, 'crash-points'),
  armCrash: defineQuery<{ point: string }, boolean>(service, 'arm-crash'),
});
