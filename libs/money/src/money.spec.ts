import fc from 'fast-check';
import { exponentOf, fillInOrder, fromMajorUnits, isCurrency, MAX_AMOUNT, sumOf, toMajorUnits } from '.';

test('exponents follow ISO 4217', () => {
  expect(['JPY', 'USD', 'KWD', 'HUF', 'IDR', 'XCG'].map(exponentOf)).toEqual([0, 2, 3, 2, 2, 2]);
  expect(['XXX', 'XAU', 'usd', 'ABC'].filter(isCurrency)).toEqual([]);
});

test.each([
  ['19.99', 'USD', 1999],
  ['1999', 'JPY', 1999],
  ['1999.00', 'JPY', 1999],
  ['1.234', 'KWD', 1234],
  ['-.5', 'USD', -50],
  ['-0.00', 'USD', 0],
  ['1.005', 'USD', undefined],
  ['1e3', 'USD', undefined],
  ['.', 'USD', undefined],
  ['90071992547409.93', 'USD', undefined],
])('%s %s reads as %s', (text, currency, minor) => {
  expect(fromMajorUnits(text, currency)).toBe(minor);
});

test('major-unit text round-trips', async () => {
  const amounts = fc.integer({ min: -MAX_AMOUNT, max: MAX_AMOUNT });
  await fc.assert(
    fc.property(amounts, fc.constantFrom('JPY', 'USD', 'KWD'), (amount, currency) => {
      expect(fromMajorUnits(toMajorUnits(amount, currency), currency)).toBe(amount);
    }),
    { seed: 1 },
  );
});

test('a sum that would round is refused', () => {
  expect(() => sumOf([Number.MAX_SAFE_INTEGER, 2])).toThrow(RangeError);
  expect(() => sumOf([0.5, 0.5])).toThrow(RangeError);
});

test('filling in order neither loses nor makes money', async () => {
  await fc.assert(
    fc.property(fc.nat(), fc.array(fc.nat()), (amount, capacities) => {
      const shares = fillInOrder(amount, capacities);
      expect(sumOf(shares)).toBe(Math.min(amount, sumOf(capacities)));
      expect(shares.filter((share, index) => share > capacities[index])).toEqual([]);
    }),
    { seed: 1 },
  );
});
