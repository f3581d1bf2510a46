import { AS_NUMBER, StreamRow } from '@holdfast/event-store';
import { Column, Entity } from 'typeorm';
import type { SettlementState } from './settlement.rules';

@Entity('settlements')
export class SettlementRow extends StreamRow<SettlementState> {
  @Column('bigint', { transformer: AS_NUMBER }) balance!: number;
  @Column('bigint', { transformer: AS_NUMBER }) lines!: number;
}
