import { digestGiftCode, digestGiftPin, normalizeGiftCode, type Keyring } from '@holdfast/secrets';
import type { Credentials } from './card.rules';

export const MAX_CODE_LENGTH = 64;
export const MAX_PIN_LENGTH = 32;
const STRONG_CODE_LENGTH = 16;

export function credentialsOf(keyring: Keyring, storeId: string, code: string, pin?: string): Credentials {
  const { codeHash, last4 } = digestGiftCode(keyring, storeId, code);
  const normal = normalizeGiftCode(code);
  return {
    codeHash,
    last4,
    pinHash: pin === undefined ? undefined : digestGiftPin(keyring, codeHash, pin),
    // However long, card numbers tend to run in sequence.
    isGuessable: normal.length < STRONG_CODE_LENGTH || /^\d+$/.test(normal) || undefined,
  };
}
