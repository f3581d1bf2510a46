import { IdentitiesChanged, Identify, type Identity } from '@holdfast/contracts';
import { Runner } from '@holdfast/event-store';
import { Bus, OnQuery } from '@holdfast/messaging';
import { Controller } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { profileOf, type StoreState } from '../store/store.rules';
import type { KeyState } from './key.rules';

/** Tells the other services who holds a key. */
@Controller()
export class IdentityController {
  constructor(
    private readonly database: DataSource,
    runner: Runner,
    bus: Bus,
  ) {
    runner.onCommit(({ events }) => {
      if (events.some(({ type }) => type === 'StoreUpdated' || type === 'KeyRevoked'))
        bus.broadcast(IdentitiesChanged, null);
    });
  }

  @OnQuery(Identify)
  async identify({ by, value }: { by: 'key' | 'session' | 'store'; value: string }): Promise<Identity | null> {
    if (by === 'store') {
      const [row] = await this.database.query<{ state: StoreState }[]>('SELECT state FROM stores WHERE id = $1', [
        value,
      ]);
      return row ? { keyId: 'admin', role: 'admin', store: profileOf(row.state) } : null;
    }
    const [row] = await this.database.query<{ key: KeyState; store: StoreState }[]>(
      'SELECT keys.state AS key, stores.state AS store FROM keys JOIN stores ON stores.id = keys.store_id WHERE key_hash = $1',
      [value],
    );
    return row ? { keyId: row.key.id, role: row.key.role, store: profileOf(row.store) } : null;
  }
}
