import { StreamRow } from '@holdfast/event-store';
import { Column, Entity } from 'typeorm';
import type { StatementState } from './statement.rules';

@Entity('statements')
export class StatementRow extends StreamRow<StatementState> {
  @Column('text', { name: 'account_id' }) accountId!: string;
}
