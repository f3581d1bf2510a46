import { StreamRow } from '@holdfast/event-store';
import { Column, Entity } from 'typeorm';
import type { CustomerState } from './customer.rules';

@Entity('customers')
export class CustomerRow extends StreamRow<CustomerState> {
  @Column('text', { name: 'bank_id' }) bankId!: string;
  @Column('text') name!: string;
}
