import { AS_NUMBER, StreamRow } from '@holdfast/event-store';
import { Column, Entity } from 'typeorm';
import type { ListedCard } from './card-list.rules';

@Entity('offline_queues')
export class OfflineQueueRow extends StreamRow<object> {
  @Column('bigint', { transformer: AS_NUMBER }) depth!: number;
  @Column('bigint', { transformer: AS_NUMBER }) exposure!: number;
  @Column('bigint', { transformer: AS_NUMBER }) losses!: number;
  @Column('bigint', { name: 'amount_lost', transformer: AS_NUMBER }) amountLost!: number;
}

@Entity('listed_cards')
export class ListedCardRow extends StreamRow<ListedCard> {
  @Column('integer') position!: number;
}
