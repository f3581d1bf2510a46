import { IdentitiesChanged, Identify, type Identity } from '@holdfast/contracts';
import { Runner } from '@holdfast/event-store';
import { Bus, OnQuery } from '@holdfast/messaging';
import { Controller } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { Passes } from '../session/passes';
import { profileOf, type StoreState } from '../store/store.rules';
import { KeyHolders } from './key-holders';

/** Tells the other services who holds a key or a session. */
@Controller()
export class IdentityController {
  constructor(
    private readonly database: DataSource,
    private readonly holders: KeyHolders,
    private readonly passes: Passes,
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
    return this.holders.find(by === 'session' ? await this.passes.keyHashOfSession(value) : value);
  }
}
