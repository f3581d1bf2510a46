import type { Keyring } from '@holdfast/secrets';
import { LRUCache } from 'lru-cache';
import type Stripe from 'stripe';

/** One client for each secret key. The package is large, so it is loaded only once a store uses it. */
export class StripeClients {
  private readonly clients = new LRUCache<string, Promise<Stripe>>({ max: 1000 });

  constructor(
    private readonly keyring: Keyring,
    readonly timeoutMs: number,
    private readonly url?: URL,
  ) {}

  of(sealedSecretKey: string): Promise<Stripe> {
    let client = this.clients.get(sealedSecretKey);
    if (!client) this.clients.set(sealedSecretKey, (client = this.create(this.keyring.open(sealedSecretKey))));
    return client;
  }

  private async create(secretKey: string): Promise<Stripe> {
    const { default: Client } = await import('stripe');
    const { url, timeoutMs: timeout } = this;
    const protocol = url?.protocol === 'http:' ? 'http' : 'https';
    const address = url && { host: url.hostname, port: url.port || (protocol === 'http' ? 80 : 443) };
    // Retries are the gateway's own, so that the breaker sees each of them.
    return new Client(secretKey, { ...address, protocol, timeout, maxNetworkRetries: 0, telemetry: false });
  }
}

type StripeError = InstanceType<typeof Stripe.errors.StripeError>;

export function isStripeError(error: unknown): error is StripeError {
  return error instanceof Error && 'type' in error && String(error.type).startsWith('Stripe');
}

/** Stripe understood the request, and did not carry it out. Any other error leaves the outcome open. */
export function isRejection(error: unknown): error is StripeError {
  return isStripeError(error) && (error.type === 'StripeCardError' || error.type === 'StripeInvalidRequestError');
}

export function isKeyRefused(error: unknown): boolean {
  return isStripeError(error) && (error.statusCode === 401 || error.statusCode === 403);
}
