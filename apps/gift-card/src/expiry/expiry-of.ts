import { instantOf } from '@holdfast/http-api';

/** A bare date lasts to its end in the store's time zone. The year 9999 is how other systems say never. */
export function expiryOf({ timeZone }: { timeZone: string }, timeOrDate?: string | null): string | undefined {
  return timeOrDate && timeOrDate < '9999' ? instantOf(timeOrDate, timeZone, 'end').toISOString() : undefined;
}
