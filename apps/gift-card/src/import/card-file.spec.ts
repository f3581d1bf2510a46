import { normalizeGiftCode } from '@holdfast/secrets';
import { readCardFile } from './card-file';

const digest = (code, pin) => ({ codeHash: normalizeGiftCode(code), last4: '', pinHash: pin });
const read = (text: string, options = {}, currency = 'USD') =>
  readCardFile(Buffer.from(text), options, { currency, timeZone: 'America/New_York', digest });
const balancesIn = async (...args: Parameters<typeof read>) => {
  const { cards, badRows } = await read(...args);
  expect(badRows).toEqual([]);
  return cards.map(({ codeHash, amount }) => [codeHash, amount]);
};

describe("a vendor's export", () => {
  it.each([
    ['clean', 'code,balance\n0042,1234.50\n0043,0\n'],
    ['with a BOM, CRLF and capitals', '\uFEFFCODE,BALANCE\r\n0042,1234.5\r\n0043,0.00\r\n'],
    ['with semicolons and decimal commas', 'Card number;Balance\n0042;1.234,50\n0043;0,00'],
    ['with a title, symbols and empty rows', 'Gift cards\n,,\nCode,Amount,Balance\n0042,9,"$1,234.50"\n\n0043,9,$0.00'],
    ['with codes kept as text', `code,balance\n="0042",1234.50\n'0043,0`],
    ['with a total below', 'code,balance\n0042,1234.50\n0043,0\nTotal,1234.50'],
  ])('gives the same cards when it is %s', async (_, text) => {
    expect(await balancesIn(text)).toEqual([
      ['0042', 123_450],
      ['0043', 0],
    ]);
  });

  it.each([
    ['USD', '19.99', 1999],
    ['JPY', '1999', 1999],
    ['KWD', '1.999', 1999],
    ['HUF', '1999', 199_900],
  ])('reads %s %s as %d minor units', async (currency, text, amount) => {
    expect(await balancesIn(`code,balance\nA1,${text}`, {}, currency)).toEqual([['A1', amount]]);
  });

  it("ends an expiry with the store's day, and keeps blocked cards blocked", async () => {
    const { cards } = await read('code,balance,expires,status\nA,1,31/01/2030,Lost\nB,1,never,\nC,1,31/12/9999,ACTIVE');
    expect(cards.map(({ expiresAt, wasBlocked }) => [expiresAt, wasBlocked])).toEqual([
      ['2030-02-01T04:59:59.999Z', true],
      [undefined, undefined],
      [undefined, undefined],
    ]);
  });

  it.each([
    'code,balance,Enabled?\nA,1,false\nB,1,true',
    'code,balance,Blocked\nA,1,Y\nB,1,N',
    'code,balance,Disabled At\nA,1,2024-03-01 10:00:00\nB,1,',
  ])('keeps a card blocked by the flag in %j', async (text) => {
    expect((await read(text)).cards.map(({ wasBlocked }) => wasBlocked)).toEqual([true, undefined]);
  });

  it.each([
    ['6.0E+15,1', 'spreadsheet'],
    ['6.00649E15,1', 'spreadsheet'],
    ['************1234,1', 'masked'],
    [',1', 'code is missing'],
    ['B,', 'balance is missing'],
    ['B,"1,234"', 'ambiguous'],
    ['B,-5', 'negative'],
    ['B,1,EUR', 'trades in USD'],
    ['B,1,,limbo', 'not known'],
    ['B,1,,redeemed', 'has a balance'],
    ['B,1,,,01/02/2030', 'ambiguous'],
    ['B,1,,,1970-01-01', 'placeholder'],
    ['a,1', 'line 2'],
    ['Number of cards,1', 'summary'],
    ['Total,2', 'come to 1.00'],
  ])('refuses the row %s', async (row, cause) => {
    const { badRows } = await read(`code,balance,currency,status,expiry\nA,1\n${row}`);
    expect(badRows).toEqual([{ line: 3, message: expect.stringContaining(cause) }]);
  });

  it.each([
    ['code,balance\n', 'no cards'],
    ['code,points\nA,1', 'No column was found for balance'],
    ['code,Balance (EUR)\nA,1', 'in EUR'],
    ['code,Balance (cents)\nA,1', 'major units'],
    [['code,balance', ...[1, 2, 3, 4, 5].map((digit) => `60064912345678${digit}0000,1`)].join('\n'), '15th digit'],
  ])('refuses the whole of %j', async (text, cause) => {
    await expect(read(text)).rejects.toThrow(cause);
  });
});
