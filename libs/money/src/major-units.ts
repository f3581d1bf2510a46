import { exponentOf } from './currency';

/** 1999 USD gives "19.99"; 1999 JPY gives "1999". */
export function toMajorUnits(amount: number | bigint, currency: string): string {
  const exponent = exponentOf(currency);
  const minor = BigInt(amount);
  const digits = (minor < 0n ? -minor : minor).toString().padStart(exponent + 1, '0');
  const point = digits.length - exponent;
  return `${minor < 0n ? '-' : ''}${digits.slice(0, point)}${exponent > 0 ? '.' : ''}${digits.slice(point)}`;
}

/**
 * Reads plain decimal text such as "-19.99" as minor units, without floating point.
 * Gives undefined for other text, and for an amount that is not a whole, exactly representable number of minor units.
 */
export function fromMajorUnits(text: string, currency: string): number | undefined {
  const [, sign, whole = '', fraction = ''] = /^([+-]?)(\d*)(?:\.(\d*))?$/.exec(text) ?? [];
  const exponent = exponentOf(currency);
  if (whole + fraction === '' || /[1-9]/.test(fraction.slice(exponent))) return undefined;
  const minor = Number(whole + fraction.slice(0, exponent).padEnd(exponent, '0'));
  if (!Number.isSafeInteger(minor)) return undefined;
  return sign === '-' && minor > 0 ? -minor : minor;
}
