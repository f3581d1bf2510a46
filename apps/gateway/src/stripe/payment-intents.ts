import { toStripeAmount } from '@holdfast/contracts';
import type Stripe from 'stripe';
import { EXPIRED } from '../payment/commands.rules';
import type { Attempt, Failure, Outcome, Sale } from '../processor/operation.rules';
import { failureOf, NOT_CONFIRMED } from './failures';
import { isRejection } from './stripe-clients';

/** Metadata keys. A charge takes its PaymentIntent's metadata. */
export const PAYMENT_TAG = 'holdfast_payment';
export const REFUND_TAG = 'holdfast_refund';

const WITH_CHARGE = { expand: ['latest_charge'] };
const APPROVED: Outcome = { type: 'approved' };
const PENDING: Outcome = { type: 'pending' };

const declined = (failure: Failure): Outcome => ({ type: 'declined', failure });

/** One attempt at one operation on a payment's PaymentIntent. It throws whenever the outcome stays unknown. */
export class IntentCall {
  constructor(
    private readonly stripe: Stripe,
    private readonly attempt: Attempt,
    private readonly seal: (secret: string) => string,
  ) {}

  perform(): Promise<Outcome> {
    const { operation } = this.attempt;
    switch (operation.type) {
      case 'prepare':
        return this.create(operation);
      case 'authorize':
        return Date.now() > Date.parse(operation.deadline) ? this.inquire(false) : this.confirm();
      case 'inquire':
        return this.inquire(operation.abandon);
      case 'capture':
        return this.capture(operation.amount);
      case 'void':
        return this.void();
      case 'refund':
        return this.refund(operation.refundId, operation.amount);
      case 'post':
        throw new Error('Stripe takes no offline debits');
    }
  }

  private get id(): string {
    return this.attempt.processorReference!;
  }

  /** Unconfirmed, so one whose id is never committed can never charge. */
  private async create({ token, amount, capture }: Sale): Promise<Outcome> {
    const { paymentId, currency } = this.attempt;
    try {
      const { id } = await this.stripe.paymentIntents.create(
        {
          amount: toStripeAmount(amount, currency),
          currency: currency.toLowerCase(),
          payment_method: token,
          allowed_payment_method_types: ['card'],
          capture_method: capture ? 'automatic' : 'manual',
          metadata: { [PAYMENT_TAG]: paymentId },
        },
        { idempotencyKey: `${paymentId}:prepare` },
      );
      return { type: 'prepared', processorReference: id };
    } catch (error) {
      if (isRejection(error)) return declined(failureOf(error));
      throw error;
    }
  }

  private async confirm(): Promise<Outcome> {
    const options = { idempotencyKey: `${this.attempt.paymentId}:authorize` };
    let intent: Stripe.PaymentIntent;
    try {
      intent = await this.stripe.paymentIntents.confirm(this.id, { use_stripe_sdk: true, ...WITH_CHARGE }, options);
    } catch (error) {
      if (isRejection(error)) return this.close(failureOf(error));
      throw error;
    }
    return this.settle(intent, false);
  }

  /** By id and never by search, which lags. */
  private async inquire(abandon: boolean): Promise<Outcome> {
    return this.settle(await this.retrieve(), abandon);
  }

  private async settle(intent: Stripe.PaymentIntent, abandon: boolean): Promise<Outcome> {
    if (intent.status === 'requires_action' && !abandon) {
      const sealedClientSecret = intent.client_secret ? this.seal(intent.client_secret) : undefined;
      return {
        type: 'challenge',
        nextAction: { type: 'stripe_sdk', paymentId: this.attempt.paymentId, sealedClientSecret },
      };
    }
    const failure = intent.last_payment_error ? failureOf(intent.last_payment_error) : NOT_CONFIRMED;
    return outcomeOf(intent, failure) ?? this.close(failure);
  }

  /** A delayed confirmation, or a browser with the client secret, could still charge any intent that is not canceled. */
  private async close(failure: Failure): Promise<Outcome> {
    return outcomeOf(await this.cancel(), failure) ?? PENDING;
  }

  /** An intent can be captured or canceled only once, so these need no key, under which Stripe would replay a 500. */
  private async capture(amount: number): Promise<Outcome> {
    const amount_to_capture = toStripeAmount(amount, this.attempt.currency);
    let intent: Stripe.PaymentIntent;
    try {
      intent = await this.stripe.paymentIntents.capture(this.id, { amount_to_capture });
    } catch (error) {
      if (!isRejection(error)) throw error;
      intent = await this.retrieve();
      if (intent.status === 'requires_capture') return declined(failureOf(error));
    }
    if (intent.status === 'succeeded') return APPROVED;
    return intent.status === 'canceled' ? declined(EXPIRED) : PENDING;
  }

  private async void(): Promise<Outcome> {
    let intent = await this.retrieve();
    if (intent.status !== 'succeeded' && intent.status !== 'canceled') intent = await this.cancel();
    if (intent.status === 'succeeded') return this.refund(this.attempt.paymentId, undefined);
    return intent.status === 'canceled' ? APPROVED : PENDING;
  }

  private async cancel(): Promise<Stripe.PaymentIntent> {
    try {
      return await this.stripe.paymentIntents.cancel(this.id);
    } catch (error) {
      if (isRejection(error)) return this.retrieve();
      throw error;
    }
  }

  private retrieve(): Promise<Stripe.PaymentIntent> {
    return this.stripe.paymentIntents.retrieve(this.id, WITH_CHARGE);
  }

  /** Stripe may forget a key after a day, so the refund is first looked for by its tag. No amount refunds all that is left. */
  private async refund(tag: string, amount: number | undefined): Promise<Outcome> {
    const { paymentId, currency, isRecheck } = this.attempt;
    for await (const refund of this.stripe.refunds.list({ payment_intent: this.id, limit: 100 }))
      if (refund.metadata?.[REFUND_TAG] === tag) return refundOutcomeOf(refund);
    if (isRecheck) return APPROVED;
    try {
      const refund = await this.stripe.refunds.create(
        {
          payment_intent: this.id,
          amount: amount && toStripeAmount(amount, currency),
          metadata: { [PAYMENT_TAG]: paymentId, [REFUND_TAG]: tag },
        },
        { idempotencyKey: `${paymentId}:refund:${tag}` },
      );
      return refundOutcomeOf(refund);
    } catch (error) {
      if (isRejection(error)) return declined(failureOf(error));
      throw error;
    }
  }
}

/** Undefined while the intent could still be confirmed. */
function outcomeOf({ status, latest_charge: charge }: Stripe.PaymentIntent, failure: Failure): Outcome | undefined {
  if (status === 'canceled') return declined(failure);
  if (status === 'processing') return PENDING;
  if (status !== 'succeeded' && status !== 'requires_capture') return undefined;
  const seconds = typeof charge === 'object' ? charge?.payment_method_details?.card?.capture_before : undefined;
  return { type: 'approved', captureBefore: seconds ? new Date(seconds * 1000).toISOString() : undefined };
}

function refundOutcomeOf({ status, failure_reason }: Stripe.Refund): Outcome {
  if (status === 'succeeded') return APPROVED;
  return status === 'failed' || status === 'canceled'
    ? declined(failureOf({ code: failure_reason ?? status }))
    : PENDING;
}
