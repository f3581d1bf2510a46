import { StreamRow } from '@holdfast/event-store';
import { Column, Entity } from 'typeorm';
import type { EntryState } from './entry.rules';

@Entity('ledger_entries')
export class EntryRow extends StreamRow<EntryState> {
  @Column('text', { name: 'settlement_reference', nullable: true }) settlementReference!: string | null;
}
