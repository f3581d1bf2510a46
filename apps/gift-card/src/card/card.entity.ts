import { AS_NUMBER, StreamRow } from '@holdfast/event-store';
import { Column, Entity } from 'typeorm';
import type { CardState } from './card.rules';

/** Leaves out the cards of imports that are not active. */
@Entity('live_gift_cards')
export class CardRow extends StreamRow<CardState> {
  @Column('bigint', { transformer: AS_NUMBER }) available!: number;
  @Column('bigint', { transformer: AS_NUMBER }) held!: number;
  @Column('text') status!: string;
  @Column('text') funding!: string;
  @Column('text') last4!: string;
  @Column('text', { nullable: true }) reference!: string | null;
  @Column('text', { name: 'batch_id', nullable: true }) batchId!: string | null;
  @Column('text', { name: 'import_id', nullable: true }) importId!: string | null;
}
