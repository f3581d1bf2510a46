import { formatMoney } from './format';

const digitsOf = (text: string) => text.match(/\d+/g);

test('money has the decimals of ISO 4217, also where Intl has other ideas', () => {
  expect(digitsOf(formatMoney(5037, 'USD'))).toEqual(['50', '37']);
  expect(digitsOf(formatMoney(107, 'JPY'))).toEqual(['107']);
  expect(digitsOf(formatMoney(1234, 'KWD'))).toEqual(['1', '234']);
  expect(digitsOf(formatMoney(12345, 'HUF'))).toEqual(['123', '45']);
});

test('a sum past 2^53 keeps its last digit', () => {
  expect(digitsOf(formatMoney(9007199254740993n, 'USD')).join('')).toBe('9007199254740993');
});
