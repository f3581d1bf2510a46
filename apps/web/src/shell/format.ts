import { exponentOf, toMajorUnits } from '@holdfast/money';

/** Minor units as the reader's locale writes money. The digits come from ISO 4217, and never pass through a float. */
export function formatMoney(amount: number | bigint, currency: string): string {
  const digits = exponentOf(currency);
  return new Intl.NumberFormat(undefined, {
    style: 'currency',
    currency,
    minimumFractionDigits: digits,
    maximumFractionDigits: digits,
  }).format(toMajorUnits(amount, currency) as Intl.StringNumericLiteral);
}

export function formatTime(time: string, timeZone?: string): string {
  return new Date(time).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'medium', timeZone });
}

export function formatDuration(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  if (ms < 60_000) return `${(ms / 1000).toFixed(1)} s`;
  if (ms < 3600_000) return `${Math.round(ms / 60_000)} min`;
  return ms < 48 * 3600_000 ? `${Math.round(ms / 3600_000)} h` : `${Math.round(ms / 86_400_000)} days`;
}

/** `insufficient_funds` and `InsufficientFunds` give "insufficient funds". */
export function inWords(name: string): string {
  return name
    .replace(/([a-z\d])([A-Z])/g, '$1 $2')
    .replace(/[_-]/g, ' ')
    .toLowerCase();
}
