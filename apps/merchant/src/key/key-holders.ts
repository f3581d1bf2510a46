import type { Identity } from '@holdfast/contracts';
import { Keyring } from '@holdfast/secrets';
import { Settings } from '@holdfast/service-host';
import { Injectable } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { profileOf, type StoreState } from '../store/store.rules';
import type { KeyState } from './key.rules';

@Injectable()
export class KeyHolders {
  constructor(
    private readonly database: DataSource,
    private readonly keyring: Keyring,
    private readonly settings: Settings,
  ) {}

  /** Null for a key that is unknown or revoked. */
  async find(keyHash: string | undefined): Promise<Identity | null> {
    if (!keyHash) return null;
    if (keyHash === this.keyring.hash('api key', this.settings.adminKey)) return { keyId: 'admin', role: 'admin' };
    const [row] = await this.database.query<{ key: KeyState; store: StoreState }[]>(
      'SELECT keys.state AS key, stores.state AS store FROM keys JOIN stores ON stores.id = keys.store_id WHERE key_hash = $1',
      [keyHash],
    );
    return row ? { keyId: row.key.id, role: row.key.role, store: profileOf(row.store) } : null;
  }
}
