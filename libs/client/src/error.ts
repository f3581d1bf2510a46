import type { Schemas } from './routes';

/** An RFC 9457 document. Some carry more: a declined checkout's has `checkout`, and `already_paid` has `checkoutId`. */
export type Problem = Schemas['ProblemDocument'] & Readonly<Record<string, unknown>>;

/** A refusal, or the lack of an answer after all repeats. */
export class HoldfastError extends Error {
  override readonly name = 'HoldfastError';
  /** 0 if no answer came. */
  readonly status: number;
  /** Stable: act on this. It is `no_answer` if none came. */
  readonly code: string;

  constructor(
    readonly problem: Problem,
    readonly idempotencyKey: string | undefined,
    options?: { cause: unknown },
  ) {
    super(problem.detail, options);
    this.status = problem.status;
    this.code = problem.code;
  }

  /** The request may have taken effect, or may yet. Repeat it under `idempotencyKey`; never under a new key. */
  get isOutcomeUnknown(): boolean {
    return this.status === 0 || this.status >= 500 || this.code === 'request_in_progress';
  }
}
