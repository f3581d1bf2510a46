import { StreamRow } from '@holdfast/event-store';
import { Entity } from 'typeorm';
import type { CartState } from './cart.rules';

@Entity('carts')
export class CartRow extends StreamRow<CartState> {}
