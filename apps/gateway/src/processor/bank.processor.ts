import {
  AskBank,
  BankFeed,
  type BankAnswer,
  type BankDeclineCode,
  type BankOperation,
  type FeedPage,
  type FeedWindow,
  type PaymentFailureCode,
} from '@holdfast/contracts';
import type { Origin } from '@holdfast/event-store';
import type { CallClient, Queries } from '@holdfast/messaging';
import { SpanKind, startSpan } from '@holdfast/telemetry';
import type { Attempt, Outcome } from './operation.rules';
import type { Processor } from './processor';

/** How long an answer is listened for, so that a bank that is only slow still ends its payments. */
const LISTEN_MS = 30_000;

const DECLINES: Record<BankDeclineCode, [PaymentFailureCode, string]> = {
  insufficient_funds: ['insufficient_funds', 'The card has insufficient funds.'],
  card_lost_or_stolen: ['card_lost_or_stolen', 'The card is reported lost or stolen.'],
  card_not_found: ['card_not_found', 'The bank knows no such card.'],
  card_declined: ['card_declined', 'The bank declined the card.'],
  challenge_failed: ['card_declined', 'The 3-D Secure step failed.'],
  never_seen: ['bank_unavailable', 'The payment never reached the bank. The card was not charged.'],
  too_late: ['bank_unavailable', 'The payment reached the bank too late. The card was not charged.'],
  authorization_expired: ['authorization_expired', 'The authorization has expired.'],
  not_allowed: ['card_declined', 'The bank does not allow this.'],
};

export interface BankLine {
  readonly calls: Pick<CallClient, 'call'>;
  readonly queries: Pick<Queries, 'ask'>;
  readonly patienceMs: number;
}

/** The simulated bank, over JetStream. */
export class BankProcessor implements Processor {
  readonly breakerId: string;
  readonly patienceMs: number;

  constructor(
    private readonly line: BankLine,
    private readonly bankId: string,
    private readonly merchantId: string,
  ) {
    this.breakerId = bankId;
    this.patienceMs = line.patienceMs;
  }

  async perform({ paymentId, currency, operation }: Attempt, origin: Origin): Promise<Outcome | undefined> {
    const { bankId, merchantId } = this;
    // A key names the payment and the step, never the attempt: to the bank, every retry is the same operation.
    const ask = async (step: string, operation: BankOperation) => {
      const request = { key: `${paymentId}:${step}`, bankId, merchantId, paymentId, operation };
      const answer = await this.line.calls.call(AskBank, request, origin, Math.max(LISTEN_MS, this.patienceMs));
      return answer && outcomeOf(answer, paymentId);
    };
    switch (operation.type) {
      case 'prepare':
        throw new Error('the bank needs no preparing');
      case 'authorize':
      case 'post':
        return ask(operation.type, { ...operation, currency });
      case 'inquire':
        // If the holder had passed just before, the inquiry says so, and the payment's own void is then a repeat.
        if (operation.abandon && !(await ask('void', { type: 'void' }))) return undefined;
        return ask('authorize', { type: 'inquire' });
      case 'capture':
      case 'void':
        return ask(operation.type, operation);
      case 'refund':
        return ask(`refund:${operation.refundId}`, operation);
    }
  }

  async ping(): Promise<boolean> {
    const span = startSpan('probe bank', SpanKind.INTERNAL, undefined);
    const origin = {
      storeId: null,
      correlationId: this.bankId,
      actor: null,
      cause: 'probe',
      traceparent: span.traceparent,
    };
    const request = {
      key: 'ping',
      bankId: this.bankId,
      merchantId: '',
      paymentId: '',
      operation: { type: 'ping' },
    } as const;
    const answer = await this.line.calls.call(AskBank, request, origin, this.patienceMs);
    span.end();
    return answer !== undefined;
  }

  settlementFeed(window: FeedWindow): Promise<FeedPage> {
    return this.line.queries.ask(BankFeed, {
      ...window,
      account: { bankId: this.bankId, merchantId: this.merchantId },
    });
  }
}

function outcomeOf(answer: BankAnswer, paymentId: string): Outcome {
  if (answer.outcome === 'approved') return { type: 'approved', captureBefore: answer.captureBefore };
  if (answer.outcome === 'challenge')
    return {
      type: 'challenge',
      nextAction: { type: 'sandbox_challenge', paymentId, url: `/v1/sandbox/challenges/${paymentId}` },
    };
  const [code, detail] = DECLINES[answer.code];
  return { type: 'declined', failure: { code, detail, processorCode: answer.code } };
}
