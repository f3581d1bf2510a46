import type { FeedPage, FeedWindow } from '@holdfast/contracts';
import type { Origin } from '@holdfast/event-store';
import type { Attempt, Outcome } from './operation.rules';

/** One store's account with whatever moves its card money. The transport stays inside the adapter. */
export interface Processor {
  /** Accounts that fail together share it. */
  readonly breakerId: string;
  /** After this long an attempt counts as unanswered, though a later answer is still taken. */
  readonly patienceMs: number;
  /** Makes one attempt, with no retry of its own. Undefined means that the outcome is not known. */
  perform(attempt: Attempt, origin: Origin): Promise<Outcome | undefined>;
  /** Whether it answers in time. It changes nothing. */
  ping(): Promise<boolean>;
  settlementFeed(window: FeedWindow, currency: string): Promise<FeedPage>;
}
