import { StreamRow } from '@holdfast/event-store';
import { Entity } from 'typeorm';
import type { StoreState } from './store.rules';

@Entity('stores')
export class StoreRow extends StreamRow<StoreState> {}
