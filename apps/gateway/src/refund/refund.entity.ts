import { StreamRow } from '@holdfast/event-store';
import { Column, Entity } from 'typeorm';
import type { RefundState } from './refund.rules';

@Entity('refunds')
export class RefundRow extends StreamRow<RefundState> {
  @Column('text', { name: 'payment_id' }) paymentId!: string;
}
