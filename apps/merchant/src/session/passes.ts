import { Keyring, newSecret } from '@holdfast/secrets';
import { Injectable } from '@nestjs/common';
import { DataSource } from 'typeorm';

export const PASS_SECONDS = { session: 12 * 3600, link: 3600 } as const;

type Kind = keyof typeof PASS_SECONDS;

/**
 * Sessions and sign-in links: tokens that stand for a key for a while. Each names its key by hash, so it ends
 * when that key is revoked or the admin key is changed.
 */
@Injectable()
export class Passes {
  constructor(
    private readonly database: DataSource,
    private readonly keyring: Keyring,
  ) {}

  async issue(kind: Kind, keyHash: string): Promise<{ token: string; expiresAt: Date }> {
    const token = newSecret(`hf_${kind}`);
    const expiresAt = new Date(Date.now() + PASS_SECONDS[kind] * 1000);
    await this.database.query(
      `WITH pruned AS (DELETE FROM passes WHERE expires_at < now()) INSERT INTO passes VALUES ($1, $2, $3, $4)`,
      [this.keyring.hash(kind, token), kind, keyHash, expiresAt],
    );
    return { token, expiresAt };
  }

  /** Ends a pass. Of several callers at once, only one gets the hash of its key. */
  async redeem(kind: Kind, token: string): Promise<string | undefined> {
    const [[pass]] = await this.database.query<[{ key_hash: string }[], number]>(
      'DELETE FROM passes WHERE token_hash = $1 AND kind = $2 AND expires_at > now() RETURNING key_hash',
      [this.keyring.hash(kind, token), kind],
    );
    return pass?.key_hash;
  }

  async keyHashOfSession(tokenHash: string): Promise<string | undefined> {
    const [pass] = await this.database.query<{ key_hash: string }[]>(
      `SELECT key_hash FROM passes WHERE token_hash = $1 AND kind = 'session' AND expires_at > now()`,
      [tokenHash],
    );
    return pass?.key_hash;
  }
}
