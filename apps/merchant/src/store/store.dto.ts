import { Amount, Choice, Currency, Field, Integer, Nested, Text, Time, type FieldOptions } from '@holdfast/http-api';
import { IANAZone } from 'luxon';
import type { StoreState } from './store.rules';

function TimeZone(options?: FieldOptions): PropertyDecorator {
  const isValid = (value: unknown) =>
    typeof value === 'string' && /^[A-Za-z][\w/+-]{0,63}$/.test(value) && IANAZone.isValidZone(value);
  return Field({ schema: { type: String }, mustBe: 'an IANA time zone, such as Europe/Berlin', isValid }, options);
}

class Risk {
  @Amount({ optional: true, description: 'The most that one card payment may be.' }) ticketLimit?: number;
  @Integer({
    min: 1,
    max: 10_000,
    optional: true,
    description: 'Payments a minute by one shopper, or else by one card.',
  })
  velocityLimit?: number;
  @Integer({ min: 0, max: 100, optional: true, description: 'A higher score declines.' }) maxFraudScore?: number;
}

class Offline {
  @Amount({ description: 'The most that one payment approved offline may be.' }) floorLimit!: number;
  @Amount({ description: 'The most that may wait for playback at once.' }) totalLimit!: number;
  @Integer({ min: 1, max: 30 * 86_400, description: 'A debit that is older when the bank returns is a loss.' })
  maxAgeSeconds!: number;
  @Amount({ optional: true, description: 'The most that one till may hold unplayed; totalLimit by default.' })
  tillLimit?: number;
}

function Credential(pattern: RegExp, mustBe: string, options?: FieldOptions): PropertyDecorator {
  const isValid = (value: unknown) => typeof value === 'string' && pattern.test(value);
  return Field({ schema: { type: String, pattern: pattern.source }, mustBe, isValid }, options);
}

export class StripeCredentials {
  @Credential(/^[sr]k_(test|live)_\w{1,240}$/, "a secret or restricted key of Stripe's, such as sk_test_…")
  secretKey!: string;
  @Credential(/^whsec_[\w+/=]{1,240}$/, "a webhook endpoint's signing secret, whsec_…", { optional: true })
  webhookSecret?: string;
}

class StoreOptions {
  @TimeZone({ optional: true, description: 'UTC by default.' }) timeZone?: string;
  @Text({ max: 64, optional: true, description: 'The simulated bank that takes its card payments.' }) bankId?: string;
  @Nested(() => StripeCredentials, {
    optional: true,
    description: 'Takes its card payments at Stripe instead. Stored encrypted, and never shown.',
  })
  stripe?: StripeCredentials;
  @Nested(() => Risk, { optional: true, nullable: true }) risk?: Risk | null;
  @Nested(() => Offline, { optional: true, nullable: true, description: 'Without it, nothing is approved offline.' })
  offline?: Offline | null;
}

export class CreateStore extends StoreOptions {
  @Text({ max: 200 }) name!: string;
  @Currency() currency!: string;
}

export class UpdateStore extends StoreOptions {
  @Text({ max: 200, optional: true }) name?: string;
}

export class Store {
  @Text() id!: string;
  @Text() name!: string;
  @Currency() currency!: string;
  @TimeZone() timeZone!: string;
  @Choice(['bank', 'stripe']) processor!: string;
  @Text({ optional: true }) bankId?: string;
  @Text({ optional: true, description: "Where Stripe should send this store's events." }) stripeWebhookPath?: string;
  @Nested(() => Risk, { optional: true }) risk?: Risk;
  @Nested(() => Offline, { optional: true }) offline?: Offline;
  @Time() createdAt!: string;
}

export class NewStore extends Store {
  @Text({ description: 'Its first key, with the role owner. Only this reply shows it.' }) apiKey!: string;
}

export function storeView({ id, name, currency, timeZone, processor, risk, offline, createdAt }: StoreState): Store {
  const bankId = processor.type === 'bank' ? processor.bankId : undefined;
  return {
    id,
    name,
    currency,
    timeZone,
    processor: processor.type,
    bankId,
    stripeWebhookPath: processor.type === 'stripe' ? `/v1/stripe/webhooks/${id}` : undefined,
    risk: risk ?? undefined,
    offline: offline ?? undefined,
    createdAt,
  };
}
