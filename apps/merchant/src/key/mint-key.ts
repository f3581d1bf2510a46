import type { Role } from '@holdfast/contracts';
import { newId } from '@holdfast/ids';
import { newSecret, type Keyring } from '@holdfast/secrets';
import type { NewKey } from './key.rules';

/** The plain key, to be shown once, and what is kept of it. */
export function mintKey(keyring: Keyring, role: Role, name: string): { apiKey: string; key: NewKey } {
  const apiKey = newSecret('hf_key');
  return {
    apiKey,
    key: { id: newId('key'), role, name, keyHash: keyring.hash('api key', apiKey), last4: apiKey.slice(-4) },
  };
}
