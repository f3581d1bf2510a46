import { StreamRow } from '@holdfast/event-store';
import { Column, Entity } from 'typeorm';
import type { ChargeState } from './charge.rules';

@Entity('charges')
export class ChargeRow extends StreamRow<ChargeState> {
  @Column('text') status!: string;
}
