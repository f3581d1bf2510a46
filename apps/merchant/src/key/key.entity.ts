import { StreamRow } from '@holdfast/event-store';
import { Column, Entity } from 'typeorm';
import type { KeyState } from './key.rules';

@Entity('keys')
export class KeyRow extends StreamRow<KeyState> {
  /** Null once the key is revoked. */
  @Column('text', { name: 'key_hash', nullable: true }) keyHash!: string | null;
}
