import { StreamRow } from '@holdfast/event-store';
import { Column, Entity } from 'typeorm';
import type { ImportState } from './import.rules';

@Entity('gift_imports')
export class ImportRow extends StreamRow<ImportState> {
  @Column('text') status!: string;
  @Column('text', { name: 'key_hash' }) keyHash!: string;
  /** The store's id, while the import is staging. */
  @Column('text', { name: 'staging_for', nullable: true }) stagingFor!: string | null;
}
