import { StreamRow } from '@holdfast/event-store';
import { Column, Entity } from 'typeorm';
import type { PaymentState } from './payment.rules';

/** A row whose status is `forestalled` is a tombstone, and its state holds no payment. */
@Entity('payments')
export class PaymentRow extends StreamRow<PaymentState> {
  @Column('text') status!: string;
  /** Only a direct payment's. */
  @Column('text', { nullable: true }) reference!: string | null;
  @Column('timestamptz', { name: 'approved_offline_at', nullable: true }) approvedOfflineAt!: Date | null;
}
