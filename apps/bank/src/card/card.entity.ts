import { AS_NUMBER, StreamRow } from '@holdfast/event-store';
import { Column, Entity, PrimaryColumn } from 'typeorm';
import type { CardState } from './card.rules';

@Entity('cards')
export class CardRow extends StreamRow<CardState> {
  @Column('text') token!: string;
  @Column('text', { name: 'bank_id' }) bankId!: string;
  @Column('text', { name: 'customer_id', nullable: true }) customerId!: string | null;
  @Column('text') holder!: string;
  @Column('text') status!: string;
  @Column('bigint', { transformer: AS_NUMBER }) available!: number;
  @Column('bigint', { transformer: AS_NUMBER }) held!: number;
}

@Entity('notices')
export class NoticeRow {
  @PrimaryColumn('text') id!: string;
  @Column('text', { name: 'card_id' }) cardId!: string;
  @Column('text', { name: 'payment_id' }) paymentId!: string;
  @Column('text') currency!: string;
  @Column('bigint', { transformer: AS_NUMBER }) amount!: number;
  @Column('bigint', { name: 'over_limit_by', transformer: AS_NUMBER }) overLimitBy!: number;
  @Column('timestamptz', { name: 'created_at' }) createdAt!: Date;
}
