import { StreamRow } from '@holdfast/event-store';
import { Column, Entity } from 'typeorm';
import type { DeliveryState } from './delivery.rules';
import type { Roster } from './endpoint.rules';

@Entity('webhook_rosters')
export class RosterRow extends StreamRow<Roster> {}

@Entity('webhook_deliveries')
export class DeliveryRow extends StreamRow<DeliveryState> {
  @Column('text', { name: 'endpoint_id' }) endpointId!: string;
  @Column('text', { name: 'resource_id' }) resourceId!: string;
  @Column('text') type!: string;
  @Column('text') status!: string;
}
