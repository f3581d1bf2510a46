import { StreamRow } from '@holdfast/event-store';
import { Column, Entity } from 'typeorm';
import type { BreakState } from './break.rules';

@Entity('breaks')
export class BreakRow extends StreamRow<BreakState> {
  @Column('text') status!: string;
  @Column('text') leg!: string;
  @Column('text') reason!: string;
  @Column('text') reference!: string;
  @Column('text', { name: 'account_id', nullable: true }) accountId!: string | null;
  @Column('text', { nullable: true }) subject!: string | null;
}
