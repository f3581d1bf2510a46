import { AUTHORIZATION_LIFE_MS } from '@holdfast/contracts';
import type { Command, Effect } from '@holdfast/rules';
import { firstAttempt, nextAttempt, type AttemptResult, type Outcome } from '../processor/operation.rules';
import { refundAnswered, refundFailed } from '../refund/refund.rules';
import { onPayment } from './commands.rules';
import { UNREACHABLE } from './opening.rules';
import { isUndecided, uncollected, type PaymentChange, type PaymentState } from './payment.rules';
import { instructionFor, isSameStep, nextOperation, record } from './record.rules';

const AUTHORIZE_RETRIES = 2;
/** Well inside the half hour for which a checkout's gift cards are held. */
export const CHALLENGE_LIFE_MS = 15 * 60_000;

type Final = Extract<Outcome, { type: 'approved' | 'declined' }>;

/** Takes in what came of one attempt. Results may repeat, come late or come in any order. */
export function attemptEnded(result: AttemptResult): Command {
  const { paymentId, operation } = result.attempt;
  if (operation.type === 'refund') return refundAnswered(operation.refundId, result);

  return onPayment(paymentId, (payment, nowMs) => {
    const effects = effectsOf(result, payment, nowMs);
    // Polls of a challenge are no retries.
    return payment.status === 'requires_action' ? effects : withRetries(effects, result.attempt.retries);
  });
}

/** Notes on the first event how many attempts went before it, for timelines. */
function withRetries(effects: Effect[], retries: number | undefined): Effect[] {
  const [first, ...rest] = effects;
  if (!retries || first?.kind !== 'append') return effects;
  const event = { ...first.event, retries };
  return [{ ...first, event }, ...rest];
}

function effectsOf(result: AttemptResult, payment: PaymentState, nowMs: number): Effect[] {
  const { attempt, outcome } = result;
  const { operation } = attempt;
  const isAboutAuthorization = operation.type === 'authorize' || operation.type === 'inquire';
  const isFinal = outcome?.type === 'approved' || outcome?.type === 'declined';
  if (isAboutAuthorization && isFinal)
    return isUndecided(payment) ? record(payment, authorizationEnded(payment, outcome, nowMs)) : [];
  if (!isSameStep(nextOperation(payment), operation)) return [];
  if (isFinal) return stepEnded(payment, outcome);

  if (outcome?.type === 'prepared') {
    const { processorReference } = outcome;
    return record(payment, { type: 'PaymentDispatched', stage: 'sent', processorReference });
  }
  if (outcome?.type === 'challenge' && payment.status !== 'requires_action') {
    const expiresAt = new Date(nowMs + CHALLENGE_LIFE_MS).toISOString();
    return record(payment, { type: 'PaymentChallenged', nextAction: outcome.nextAction, expiresAt });
  }
  const isExhausted = (attempt.retries ?? 0) >= AUTHORIZE_RETRIES;
  // Preparing moves no money, so giving it up is no guess.
  if (isExhausted && operation.type === 'prepare')
    return record(payment, { type: 'PaymentDeclined', failure: UNREACHABLE });
  if (isExhausted && operation.type === 'authorize') return record(payment, { type: 'PaymentOutcomeUnknown' });
  return [nextAttempt(result, nowMs)];
}

function authorizationEnded(payment: PaymentState, outcome: Final, nowMs: number): PaymentChange {
  const { undo, capture, amount } = payment;
  if (outcome.type === 'declined')
    return undo?.code === 'canceled'
      ? { type: 'PaymentVoided' }
      : { type: 'PaymentDeclined', failure: undo ?? outcome.failure };
  if (capture === 'automatic') return { type: 'PaymentCaptured', amount };
  const processorLimitMs = outcome.captureBefore ? Date.parse(outcome.captureBefore) : Infinity;
  const expiresAt = new Date(Math.min(nowMs + AUTHORIZATION_LIFE_MS, processorLimitMs)).toISOString();
  return { type: 'PaymentAuthorized', expiresAt };
}

function stepEnded(payment: PaymentState, outcome: Final): Effect[] {
  const failure = outcome.type === 'declined' ? outcome.failure : undefined;
  const { status, amountToCapture, amountCaptured, amountRefunded, amountForgiven = 0 } = payment;
  if (status === 'pending') return record(payment, { type: 'PaymentDeclined', failure: failure ?? UNREACHABLE });
  if (status === 'queued') return playbackEnded(payment, outcome);
  if (amountToCapture)
    return failure
      ? record(
          payment,
          { type: 'CaptureRefused', failure },
          { type: 'ReversalRequested', reason: payment.undo ?? failure },
        )
      : record(payment, { type: 'PaymentCaptured', amount: amountToCapture });

  const kept = amountCaptured - (amountRefunded - amountForgiven);
  // A hold that the processor will not free has lapsed, or will: it was never money.
  if (kept === 0) return record(payment, { type: 'PaymentVoided' });
  return record(
    payment,
    failure ? { type: 'ReversalRefused', amount: kept, failure } : { type: 'PaymentReversed', amount: kept },
  );
}

/** Refunds that waited for this answer go ahead only if the money came in. */
function playbackEnded(payment: PaymentState, outcome: Final): Effect[] {
  const amount = uncollected(payment);
  const { pendingRefunds = [], undo } = payment;
  if (outcome.type === 'approved')
    return [
      ...record(payment, { type: 'OfflinePaymentCollected', amount }),
      ...pendingRefunds.map((refund) => firstAttempt(instructionFor(payment, { type: 'refund', ...refund }))),
    ];
  return [
    ...record(
      payment,
      ...pendingRefunds.map((refund) => ({ type: 'RefundReleased' as const, ...refund })),
      undo
        ? { type: 'OfflinePaymentForgiven', amount }
        : { type: 'OfflinePaymentLost', amount, failure: outcome.failure },
    ),
    ...pendingRefunds.flatMap(({ refundId }) => refundFailed(payment, refundId, 'payment_not_collected')),
  ];
}

/** Fixes the amount of a queued debit. It must be committed before the debit first leaves. */
export function startPlayback(id: string): Command {
  return onPayment(id, (payment) =>
    payment.status === 'queued' && payment.stage === 'unsent' ? record(payment, { type: 'PlaybackStarted' }) : [],
  );
}
