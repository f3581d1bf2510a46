import { digestGiftCode, Keyring, newGiftCode } from '.';

const keyring = new Keyring('a'.repeat(32));
const other = new Keyring('b'.repeat(32));

test('sealed text opens only under the same secret', () => {
  const sealed = keyring.seal('GIFT-CODE');
  expect(keyring.open(sealed)).toBe('GIFT-CODE');
  expect(() => other.open(sealed)).toThrow();
});

test('a code matches whatever its case, spaces or dashes, within its store and secret', () => {
  const digest = digestGiftCode(keyring, 'store', 'ABCD-0123');
  expect(digestGiftCode(keyring, 'store', ' abcd\u201301 23')).toEqual(digest);
  expect(digestGiftCode(keyring, 'another', 'ABCD-0123').codeHash).not.toBe(digest.codeHash);
  expect(digestGiftCode(other, 'store', 'ABCD-0123').codeHash).not.toBe(digest.codeHash);
});

test('generated codes hold 80 bits and no look-alike characters', () => {
  const codes = Array.from({ length: 200 }, () => newGiftCode().replaceAll('-', ''));
  const alphabet = new Set(codes.join(''));
  expect(codes[0].length * Math.log2(alphabet.size)).toBeGreaterThanOrEqual(80);
  expect([...alphabet].join('')).not.toMatch(/[0O1IL5S2Z8B]/);
});
