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
}

class StoreOptions {
  @TimeZone({ optional: true, description: 'UTC by default.' }) timeZone?: string;
  @Text({ max: 64, optional: true, description: 'The simulated bank that takes its card payments.' }) bankId?: string;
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
    risk: risk ?? undefined,
    offline: offline ?? undefined,
    createdAt,
  };
}
