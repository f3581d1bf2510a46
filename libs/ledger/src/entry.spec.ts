import { MAX_AMOUNT, sumOf } from '@holdfast/money';
import fc from 'fast-check';
import { entryFromPostings, entryOf } from '.';

test('any transfers give a balanced entry with one posting an account', async () => {
  const account = fc.constantFrom('cash', 'sales', 'fees');
  const transfer = fc.record({
    debit: account,
    credit: account,
    amount: fc.integer({ min: -MAX_AMOUNT, max: MAX_AMOUNT }),
  });
  await fc.assert(
    fc.property(fc.array(transfer), (transfers) => {
      const { postings } = entryOf('KWD', ...transfers);
      expect(sumOf(postings.map(({ amount }) => amount))).toBe(0);
      expect(new Set(postings.map(({ account }) => account)).size).toBe(postings.length);
    }),
    { seed: 1 },
  );
});

test('debits are positive', () => {
  expect(entryOf('USD', { debit: 'cash', credit: 'sales', amount: 1177 }).postings).toEqual([
    { account: 'cash', amount: 1177 },
    { account: 'sales', amount: -1177 },
  ]);
});

test('unbalanced postings, fractions and unknown currencies make no entry', () => {
  expect(entryFromPostings('USD', [{ account: 'cash', amount: 1 }])).toBeUndefined();
  expect(() => entryOf('USD', { debit: 'cash', credit: 'sales', amount: 0.5 })).toThrow(RangeError);
  expect(() => entryOf('US', { debit: 'cash', credit: 'sales', amount: 5 })).toThrow(RangeError);
});
