import type { Role } from '@holdfast/contracts';
import { defineAggregate, existing, notFound, type Command, type Effect } from '@holdfast/rules';

export interface NewKey {
  readonly id: string;
  readonly role: Role;
  readonly name: string;
  readonly keyHash: string;
  readonly last4: string;
}

export interface KeyState extends NewKey {
  readonly storeId: string;
  readonly createdAt: string;
  readonly createdBy?: string;
  readonly revokedAt?: string;
  readonly revokedBy?: string;
}

type KeyEvent = ({ type: 'KeyIssued'; storeId: string } & Omit<NewKey, 'id'>) | { type: 'KeyRevoked' };

export const Keys = defineAggregate<KeyState, KeyEvent>({
  name: 'key',
  table: 'keys',
  evolve(key, event, { streamId, time, actor }) {
    if (event.type === 'KeyRevoked') return { ...existing(key), revokedAt: time, revokedBy: actor ?? undefined };
    const { type, ...issued } = event;
    return { ...issued, id: streamId, createdAt: time, createdBy: actor ?? undefined };
  },
  lookups: ({ keyHash, revokedAt }) => ({ key_hash: revokedAt ? null : keyHash }),
});

export function keyIssued(storeId: string, { id, ...key }: NewKey): Effect {
  return Keys.append(id, { type: 'KeyIssued', storeId, ...key });
}

export function revokeKey(id: string): Command {
  return {
    needs: [Keys.byId(id)],
    decide(streams) {
      const key = streams.get(Keys, id);
      if (!key) return notFound('key');
      return key.revokedAt ? [] : [Keys.append(id, { type: 'KeyRevoked' })];
    },
  };
}
