import { exponentOf } from '@holdfast/money';
import type { ProcessorChoice } from './merchant';

// Stripe's facts are from https://docs.stripe.com/currencies.

/** Where Stripe counts in other units than ISO 4217's minor ones. */
const STRIPE_EXPONENTS: Readonly<Record<string, number>> = { ISK: 2, UGX: 2, MGA: 0 };

/** In ISO 4217 minor units. Stripe's minimum is 50 of them for every other currency that it lists. */
const STRIPE_MINIMUMS: Readonly<Record<string, number>> = {
  AED: 200,
  CZK: 1500,
  DKK: 250,
  GBP: 30,
  HKD: 400,
  HUF: 17_500,
  MXN: 1000,
  MYR: 200,
  NOK: 300,
  PLN: 200,
  RON: 200,
  SEK: 300,
  THB: 1000,
};

/** The least that the processor will charge, in minor units. */
export function minimumCharge(processor: ProcessorChoice, currency: string): number {
  return processor.type === 'stripe' ? Math.max(STRIPE_MINIMUMS[currency] ?? 50, chargeStep(processor, currency)) : 1;
}

/** The processor moves only multiples of this many minor units: whole ariary, and no last digit of three decimals. */
export function chargeStep({ type }: Pick<ProcessorChoice, 'type'>, currency: string): number {
  if (type !== 'stripe') return 1;
  return exponentOf(currency) === 3 ? 10 : 10 ** Math.max(0, -shiftOf(currency));
}

/** A charge is zero, or at least `minimum` and a multiple of `step`. */
export interface ChargeLimits {
  readonly minimum: number;
  readonly step?: number;
}

export function chargeLimitsOf(processor: ProcessorChoice, currency: string): ChargeLimits {
  const step = chargeStep(processor, currency);
  return { minimum: minimumCharge(processor, currency), step: step > 1 ? step : undefined };
}

/** How much more than `charge` the card must pay, and so how much less the gift cards, for the processor to take it. */
export function shortfallOf(charge: number, { minimum, step = 1 }: ChargeLimits): number {
  return charge === 0 ? 0 : Math.ceil(Math.max(charge, minimum) / step) * step - charge;
}

/** Throws rather than round. */
export function toStripeAmount(amount: number, currency: string): number {
  if (amount % chargeStep({ type: 'stripe' }, currency) !== 0)
    throw new RangeError(`Stripe cannot move ${amount} minor units of ${currency}`);
  return shifted(amount, shiftOf(currency));
}

/** Fees in ISK and UGX may hold a fraction that has no minor unit, so this rounds to the nearest. */
export function fromStripeAmount(amount: number, currency: string): number {
  return Math.sign(amount) * Math.round(shifted(Math.abs(amount), -shiftOf(currency)));
}

function shiftOf(currency: string): number {
  return (STRIPE_EXPONENTS[currency] ?? exponentOf(currency)) - exponentOf(currency);
}

function shifted(amount: number, places: number): number {
  return places >= 0 ? amount * 10 ** places : amount / 10 ** -places;
}
