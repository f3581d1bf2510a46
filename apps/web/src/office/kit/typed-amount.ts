import { exponentOf, fromMajorUnits } from '@holdfast/money';

/**
 * Reads an amount as a person types it, with a decimal point or comma. Text that could hold a thousands separator, such as
 * "1,000", gives undefined, since a wrong guess would be a thousand times off.
 */
export function readTypedAmount(text: string, currency: string): number | undefined {
  const [plain, separator, decimals = ''] = /^[+-]?\d*(?:([.,])(\d*))?$/.exec(text.trim()) ?? [];
  if (!plain || decimals.length > exponentOf(currency) || (separator === ',' && decimals.length === 3))
    return undefined;
  return fromMajorUnits(plain.replace(',', '.'), currency);
}
