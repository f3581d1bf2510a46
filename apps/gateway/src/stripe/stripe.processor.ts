import type { FeedPage, FeedWindow } from '@holdfast/contracts';
import { log } from '@holdfast/telemetry';
import type Stripe from 'stripe';
import type { Attempt, Outcome } from '../processor/operation.rules';
import type { Processor } from '../processor/processor';
import { balanceFeed } from './balance-feed';
import { KEY_REFUSED } from './failures';
import { IntentCall } from './payment-intents';
import { isKeyRefused, isStripeError, type StripeClients } from './stripe-clients';

/** The most requests that one attempt makes in a row, as a reversal does. */
const REQUESTS_PER_ATTEMPT = 4;

export interface StripeLine {
  readonly clients: StripeClients;
  seal(secret: string): string;
  /** The store's sealed secret key as it is today. */
  currentKeyOf(storeId: string): Promise<string | undefined>;
}

/** A store's Stripe account, over HTTP. */
export class StripeProcessor implements Processor {
  readonly breakerId: string;
  readonly patienceMs: number;

  constructor(
    private readonly line: StripeLine,
    private readonly sealedSecretKey: string,
    private readonly storeId: string,
  ) {
    // Rate limits are by account, and one store's must not stop another's sales.
    this.breakerId = `stripe:${storeId}`;
    this.patienceMs = REQUESTS_PER_ATTEMPT * line.clients.timeoutMs;
  }

  async perform(attempt: Attempt): Promise<Outcome | undefined> {
    const { paymentId, operation } = attempt;
    try {
      return await this.withClient((stripe) => new IntentCall(stripe, attempt, this.line.seal).perform());
    } catch (error) {
      if (!isStripeError(error)) throw error;
      const { type, code, statusCode, requestId } = error;
      log.warn({ paymentId, operation: operation.type, type, code, statusCode, requestId }, 'Stripe gave no outcome');
      return operation.type === 'prepare' && isKeyRefused(error)
        ? { type: 'declined', failure: KEY_REFUSED }
        : undefined;
    }
  }

  async ping(): Promise<boolean> {
    try {
      await (await this.line.clients.of(this.sealedSecretKey)).paymentIntents.list({ limit: 1 });
      return true;
    } catch (error) {
      return isKeyRefused(error);
    }
  }

  async settlementFeed(window: FeedWindow, currency: string): Promise<FeedPage> {
    try {
      return await this.withClient((stripe) => balanceFeed(stripe, window, currency));
    } catch (error) {
      if (isKeyRefused(error)) return { error: "Stripe refused the store's secret key for balance transactions." };
      throw error;
    }
  }

  /** A payment keeps the key that it was made with, and so its account. Once that key is rolled, the store's new one serves. */
  private async withClient<Result>(use: (stripe: Stripe) => Promise<Result>): Promise<Result> {
    const { clients } = this.line;
    try {
      return await use(await clients.of(this.sealedSecretKey));
    } catch (error) {
      const current = isKeyRefused(error) ? await this.line.currentKeyOf(this.storeId) : undefined;
      if (!current || current === this.sealedSecretKey) throw error;
      return use(await clients.of(current));
    }
  }
}
