import { StreamRow } from '@holdfast/event-store';
import { Column, Entity } from 'typeorm';
import type { RefundState } from './refund.rules';

@Entity('refunds')
export class RefundRow extends StreamRow<RefundState> {
  @Column('text', { name: 'checkout_id' }) checkoutId!: string;
  @Column('text') status!: string;
}
