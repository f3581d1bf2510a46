import { AS_NUMBER, StreamRow } from '@holdfast/event-store';
import { Column, Entity } from 'typeorm';
import type { CheckoutState } from './checkout.rules';

@Entity('checkouts')
export class CheckoutRow extends StreamRow<CheckoutState> {
  @Column('text') status!: string;
  @Column('bigint', { transformer: AS_NUMBER }) amount!: number;
  @Column('text', { nullable: true }) reference!: string | null;
  @Column('text', { nullable: true }) location!: string | null;
  @Column('text', { name: 'shopper_id', nullable: true }) shopperId!: string | null;
  @Column('text', { name: 'attempt_hash', nullable: true }) attemptHash!: string | null;
}
