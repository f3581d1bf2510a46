import { fromStripeAmount, minimumCharge, toStripeAmount } from './charge-limits';

const stripe = { type: 'stripe', sealedSecretKey: '' } as const;

it.each([
  ['USD', 10_007, 10_007],
  ['JPY', 107, 107],
  ['HUF', 17_545, 17_545],
  ['KWD', 1230, 1230],
  ['ISK', 507, 50_700],
  ['UGX', 2007, 200_700],
  ['MGA', 250_700, 2507],
])('converts %s to and from Stripe units', (currency, ours, theirs) => {
  expect(toStripeAmount(ours, currency)).toBe(theirs);
  expect(fromStripeAmount(-theirs, currency)).toBe(-ours);
});

it.each([
  ['KWD', 1234],
  ['MGA', 250_750],
])('never rounds a charge in %s', (currency, amount) => {
  expect(() => toStripeAmount(amount, currency)).toThrow(RangeError);
});

it('knows the least that each processor charges', () => {
  expect(['USD', 'GBP', 'HUF', 'JPY', 'MGA'].map((code) => minimumCharge(stripe, code))).toEqual([
    50, 30, 17_500, 50, 100,
  ]);
  expect(minimumCharge({ type: 'bank', bankId: 'bnk_default' }, 'USD')).toBe(1);
});
