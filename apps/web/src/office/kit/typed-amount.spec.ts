import { readTypedAmount } from './typed-amount';

it.each([
  ['19.99', 'USD', 1999],
  [' 19,9 ', 'EUR', 1990],
  ['-.07', 'USD', -7],
  ['107', 'JPY', 107],
  ['1.234', 'KWD', 1234],
  ['123.45', 'HUF', 12345],
])('reads %j in %s as %i', (text, currency, amount) => expect(readTypedAmount(text, currency)).toBe(amount));

it.each([
  ['1,000', 'USD'],
  ['1.000', 'EUR'],
  ['1.000', 'JPY'],
  ['1,234', 'KWD'],
  ['1,234.50', 'USD'],
  ['1e3', 'USD'],
  ['.', 'USD'],
  ['', 'USD'],
])('does not guess what %j means in %s', (text, currency) => expect(readTypedAmount(text, currency)).toBeUndefined());
