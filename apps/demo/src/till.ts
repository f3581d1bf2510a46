import { HoldfastError, type Schemas, type SendOptions } from '@holdfast/client';
import { randomInt } from 'node:crypto';
import { CURRENCY, type Shop } from './seed';

export type Checkout = Schemas['Checkout'];
export type Order = Omit<Schemas['CreateCheckout'], 'currency'>;

export function orderNumber(): string {
  return `order-${randomInt(1e7, 1e8)}`;
}

/** Gives the checkout whether it was paid or declined. */
export async function pay(shop: Shop, order: Order, options?: SendOptions): Promise<Checkout> {
  try {
    return await shop.api.post('/v1/checkouts', { body: { ...order, currency: CURRENCY }, ...options });
  } catch (error) {
    if (error instanceof HoldfastError && error.status === 402) return error.problem.checkout as Checkout;
    throw error;
  }
}
