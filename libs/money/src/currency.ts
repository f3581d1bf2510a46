import { data as iso4217 } from 'currency-codes';

// Metals, funds and test codes have no minor unit in ISO 4217, though the package lists them with 0 digits.
const NOT_MONEY = new Set('XAG XAU XBA XBB XBC XBD XDR XPD XPT XSU XTS XUA XXX'.split(' '));

// Intl is no source for this: it disagrees with ISO 4217 on HUF, IDR and others.
const EXPONENTS = new Map<string, number>([
  ...iso4217.filter(({ code }) => !NOT_MONEY.has(code)).map(({ code, digits }) => [code, digits] as const),
  ['XCG', 2],
]);

export function isCurrency(code: string): boolean {
  return EXPONENTS.has(code);
}

/** How many decimal places one major unit has: 2 for USD, 0 for JPY, 3 for KWD. */
export function exponentOf(currency: string): number {
  const exponent = EXPONENTS.get(currency);
  if (exponent === undefined) throw new RangeError(`${currency} is not an ISO 4217 currency`);
  return exponent;
}
