import { randomInt } from 'node:crypto';
import type { Keyring } from './keyring';

// Without 0/O/Q/D, 1/I/L, 2/Z, 5/S, 8/B and U/V, which look alike. 20 of these 20 characters hold 86 bits.
const ALPHABET = '34679ACEFGHJKMNPRTWX';
const GROUPS = 5;
const GROUP_LENGTH = 4;

export function newGiftCode(): string {
  const group = () => Array.from({ length: GROUP_LENGTH }, () => ALPHABET[randomInt(ALPHABET.length)]).join('');
  return Array.from({ length: GROUPS }, group).join('-');
}

/** Codes match whatever their letter case, width, spaces or dashes. */
export function normalizeGiftCode(code: string): string {
  return code
    .normalize('NFKC')
    .replace(/[\s\p{Pd}]/gu, '')
    .toUpperCase();
}

/** All that is kept of a code. The hash includes the store, so it is unique across stores. */
export function digestGiftCode(keyring: Keyring, storeId: string, code: string): { codeHash: string; last4: string } {
  const normal = normalizeGiftCode(code);
  // Four characters could be the whole of a short code.
  const characters = [...normal];
  const last4 = characters.slice(Math.max(characters.length - 4, Math.ceil(characters.length / 2))).join('');
  return { codeHash: keyring.hash('gift code', `${storeId}:${normal}`), last4 };
}

export function digestGiftPin(keyring: Keyring, codeHash: string, pin: string): string {
  return keyring.hash('gift pin', `${codeHash}:${pin}`);
}
