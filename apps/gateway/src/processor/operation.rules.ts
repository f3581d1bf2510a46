import type { NextAction, PaymentFailureCode, ProcessorChoice } from '@holdfast/contracts';
import { defineJob, schedule, type Effect } from '@holdfast/rules';

export interface Sale {
  readonly token: string;
  readonly amount: number;
  /** Hold and capture in one trip. */
  readonly capture: boolean;
}

export type Operation =
  /** Gives the processor's own name for the payment, and cannot move money. */
  | ({ readonly type: 'prepare' } & Sale)
  | ({ readonly type: 'authorize'; readonly deadline: string } & Sale)
  /** How the authorization stands. One that has not arrived is shut out for good; with `abandon`, so is a challenge. */
  | { readonly type: 'inquire'; readonly abandon: boolean }
  | { readonly type: 'capture'; readonly amount: number }
  /** Frees the hold, or gives the capture back. */
  | { readonly type: 'void' }
  | { readonly type: 'refund'; readonly refundId: string; readonly amount: number }
  | {
      readonly type: 'post';
      readonly token: string;
      readonly amount: number;
      readonly approvedAt: string;
      readonly deadline: string;
    };

/** All that a processor needs for one operation. Sending it twice must have the effect of sending it once. */
export interface Instruction {
  readonly paymentId: string;
  readonly currency: string;
  readonly processor: ProcessorChoice;
  readonly processorReference?: string;
  readonly operation: Operation;
  /** The processor is known to have the operation, and is only asked how it stands now. */
  readonly isRecheck?: boolean;
}

export interface Failure {
  readonly code: PaymentFailureCode;
  readonly detail: string;
  readonly riskCheck?: string;
  /** The processor's own word for it. */
  readonly processorCode?: string;
}

/** What the processor said. Silence is no outcome. */
export type Outcome =
  | { readonly type: 'prepared'; readonly processorReference: string }
  | { readonly type: 'approved'; readonly captureBefore?: string }
  | { readonly type: 'declined'; readonly failure: Failure }
  | { readonly type: 'challenge'; readonly nextAction: NextAction }
  /** The processor has the operation, and has not finished it. */
  | { readonly type: 'pending' };

export interface Attempt extends Instruction {
  /** How many came before it. */
  readonly retries?: number;
}

export interface AttemptResult {
  readonly attempt: Attempt;
  /** Absent if no answer came, or if the breaker let nothing out. */
  readonly outcome?: Outcome;
  /** A random number from 0 up to 1. */
  readonly jitter: number;
}

// Three kinds of job, each with its own slots, so that neither retries nor playback can crowd out new payments.
export const CallProcessor = defineJob<Attempt>('CallProcessor');
export const RetryProcessor = defineJob<Attempt>('RetryProcessor');
export const PlayBack = defineJob<Attempt>('PlayBack');

const FIRST_BACKOFF_MS = { bank: 200, stripe: 500 };
const MAX_BACKOFF_MS = { bank: 2000, stripe: 30_000 };
const FIRST_POLL_MS = 1000;
const MAX_POLL_MS = { challenge: 15_000, pending: 600_000 };

function jobKeyOf({ paymentId, operation }: Instruction): string {
  return operation.type === 'refund' ? operation.refundId : paymentId;
}

export function firstAttempt(instruction: Instruction): Effect {
  return schedule(instruction.operation.type === 'post' ? PlayBack : CallProcessor, jobKeyOf(instruction), instruction);
}

/** After silence it waits with full jitter. A processor that is waiting itself is polled, less and less often. */
export function nextAttempt({ attempt, outcome, jitter }: AttemptResult, nowMs: number): Effect {
  const { retries = 0, processor, operation } = attempt;
  const growth = 2 ** Math.min(retries, 20);
  const delayMs =
    outcome?.type === 'challenge' || outcome?.type === 'pending'
      ? Math.min(MAX_POLL_MS[outcome.type], FIRST_POLL_MS * growth)
      : jitter * Math.min(MAX_BACKOFF_MS[processor.type], FIRST_BACKOFF_MS[processor.type] * growth);
  const job = operation.type === 'post' ? PlayBack : RetryProcessor;
  return schedule(job, jobKeyOf(attempt), { ...attempt, retries: retries + 1 }, nowMs + Math.ceil(delayMs));
}

/** The bank can shut out a key that it has not seen. Stripe cannot, so its payment is made first, and charged after. */
export function needsPreparing(processor: ProcessorChoice): boolean {
  return processor.type === 'stripe';
}

/** Only the simulated bank takes a debit that it never authorized. */
export function takesPlayback(processor: ProcessorChoice): boolean {
  return processor.type === 'bank';
}
