import { SettlementFeed, type FeedPage } from '@holdfast/contracts';
import { describeError, Runner, type JobRun, type Origin } from '@holdfast/event-store';
import { OnJob, OnQuery } from '@holdfast/messaging';
import { existing, isRefusal, type Command } from '@holdfast/rules';
import { CrashPoints } from '@holdfast/sandbox';
import { integerSetting } from '@holdfast/service-host';
import { log, metrics } from '@holdfast/telemetry';
import { Controller } from '@nestjs/common';
import { setTimeout as sleep } from 'node:timers/promises';
import { Counter } from 'prom-client';
import { Breakers } from '../breaker/breakers';
import { attemptEnded, startPlayback } from '../payment/answers.rules';
import { paymentIn } from '../payment/payment.rules';
import { nextOperation } from '../payment/record.rules';
import { CallProcessor, PlayBack, RetryProcessor, type Attempt, type Operation, type Outcome } from './operation.rules';
import { Processors } from './processors';

export const PROCESSOR_CRASH_POINTS = {
  'before-bank-call': 'An operation is committed as sent, and has not left for the bank yet.',
  'after-bank-approval': 'The bank has approved a payment, and the gateway has not recorded that.',
  'after-bank-capture': 'The bank has captured an authorization, and the gateway has not recorded that.',
  'after-bank-void': 'The bank has voided or reversed a payment, and the gateway has not recorded that.',
  'after-bank-refund': 'The bank has paid a refund, and the gateway has not recorded that.',
  'after-bank-playback': 'The bank has posted an offline debit, and the gateway has not recorded that.',
};

const POINT_AFTER_APPROVAL: Partial<Record<Operation['type'], keyof typeof PROCESSOR_CRASH_POINTS>> = {
  authorize: 'after-bank-approval',
  capture: 'after-bank-capture',
  void: 'after-bank-void',
  refund: 'after-bank-refund',
  post: 'after-bank-playback',
};

/** A job that meets an open breaker keeps its slot this long, which bounds what a long queue costs during an outage. */
const OUTAGE_PAUSE_MS = 500;

const attempts = new Counter({
  name: 'holdfast_processor_attempts_total',
  help: 'Calls to a bank or processor, by what came of them in time.',
  labelNames: ['operation', 'outcome'],
  registers: [metrics],
});

/** Each run of a job is one attempt. The rules schedule the next, so retries sit outside the breaker and survive a crash. */
@Controller()
export class ProcessorHandlers {
  constructor(
    private readonly processors: Processors,
    private readonly breakers: Breakers,
    private readonly runner: Runner,
    private readonly crashPoints: CrashPoints,
  ) {}

  @OnJob(CallProcessor, { concurrency: 4000 })
  call(attempt: Attempt, { origin }: JobRun): Promise<Command> {
    return this.attempt(attempt, origin);
  }

  @OnJob(RetryProcessor, { concurrency: 256 })
  async retry(attempt: Attempt, { origin }: JobRun): Promise<Command> {
    return (await this.isBack(attempt, origin)) ? this.attempt(attempt, origin) : ended(attempt);
  }

  @OnJob(PlayBack, { concurrency: integerSetting('HOLDFAST_PLAYBACK_CONCURRENCY', 32) })
  async playBack(attempt: Attempt, { origin }: JobRun): Promise<Command | undefined> {
    if (!(await this.isBack(attempt, origin))) return ended(attempt);
    // Read again, because a refund may have shrunk the debit since it was queued.
    const operation = await this.runner.run(startPlayback(attempt.paymentId), origin, (streams) =>
      nextOperation(existing(paymentIn(streams, attempt.paymentId))),
    );
    return !isRefusal(operation) && operation?.type === 'post'
      ? this.attempt({ ...attempt, operation }, origin)
      : undefined;
  }

  @OnQuery(SettlementFeed)
  async settlementFeed(request: NonNullable<typeof SettlementFeed.request>): Promise<FeedPage> {
    const { processor, storeId, currency, ...window } = request;
    try {
      return await this.processors.of(processor, storeId).settlementFeed(window, currency);
    } catch (error) {
      return { error: describeError(error) };
    }
  }

  private async isBack({ processor }: Attempt, { storeId }: Origin): Promise<boolean> {
    if (this.processors.isReachable(processor, storeId!)) return true;
    await sleep(OUTAGE_PAUSE_MS);
    return this.processors.isReachable(processor, storeId!);
  }

  private async attempt(attempt: Attempt, origin: Origin): Promise<Command> {
    const { type } = attempt.operation;
    const processor = this.processors.of(attempt.processor, origin.storeId!);
    const count = this.breakers.admit(processor.breakerId);
    if (!count) return ended(attempt);

    this.crashPoints.pass('before-bank-call');
    const answer = processor.perform(attempt, origin);
    const outcome = await within(processor.patienceMs, answer);
    count(outcome !== undefined);
    attempts.inc({ operation: type, outcome: outcome?.type ?? 'none' });
    if (!outcome) void this.takeLateAnswer(attempt, answer, origin);
    if (outcome?.type === 'approved') this.crashPoints.pass(POINT_AFTER_APPROVAL[type] ?? '');
    return ended(attempt, outcome);
  }

  private async takeLateAnswer(attempt: Attempt, answer: Promise<Outcome | undefined>, origin: Origin): Promise<void> {
    try {
      const outcome = await answer;
      if (outcome) await this.runner.run(ended(attempt, outcome), origin);
    } catch (err) {
      log.warn({ err }, 'a late answer was not recorded; it will be asked for again');
    }
  }
}

function ended(attempt: Attempt, outcome?: Outcome): Command {
  return attemptEnded({ attempt, outcome, jitter: Math.random() });
}

function within<Value>(timeoutMs: number, promise: Promise<Value>): Promise<Value | undefined> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => resolve(undefined), timeoutMs);
    void promise.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
