import { MAX_AMOUNT } from '@holdfast/money';
import { defineAggregate, existing, invalidField, notFound, refuse, type Command, type Refusal } from '@holdfast/rules';
import { takenBy } from '../checkout/taken.rules';

export const CART_STATUSES = ['open', 'paying', 'paid'] as const;

export interface Line {
  readonly description: string;
  readonly quantity: number;
  readonly unitAmount: number;
}

export interface CartState {
  readonly id: string;
  /** Counts writes of the lines. Paying does not change it. */
  readonly version: number;
  readonly status: (typeof CART_STATUSES)[number];
  readonly currency: string;
  readonly lines: readonly Line[];
  readonly total: number;
  readonly checkoutId?: string;
  readonly createdAt: string;
  readonly createdBy?: string;
}

type CartEvent =
  | { type: 'CartWritten'; currency: string; lines: readonly Line[]; total: number }
  | { type: 'CartLocked'; checkoutId: string }
  | { type: 'CartPaid' }
  | { type: 'CartFreed' };

export const Carts = defineAggregate<CartState, CartEvent>({
  name: 'cart',
  table: 'carts',
  evolve(cart, event, { streamId: id, time, actor }) {
    switch (event.type) {
      case 'CartWritten': {
        const { type, ...content } = event;
        const before = cart ?? { id, version: 0, status: 'open', createdAt: time, createdBy: actor ?? undefined };
        return { ...before, ...content, version: before.version + 1 };
      }
      case 'CartLocked':
        return { ...existing(cart), status: 'paying', checkoutId: event.checkoutId };
      case 'CartPaid':
        return { ...existing(cart), status: 'paid' };
      case 'CartFreed':
        return { ...existing(cart), status: 'open', checkoutId: undefined };
    }
  },
});

function lockRefusal({ checkoutId, status }: CartState): Refusal | undefined {
  return checkoutId ? takenBy('cart', checkoutId, status === 'paid') : undefined;
}

function write(id: string, currency: string, lines: readonly Line[]) {
  const total = lines.reduce((sum, { quantity, unitAmount }) => sum + BigInt(quantity) * BigInt(unitAmount), 0n);
  if (total < 0 || total > MAX_AMOUNT) return invalidField('lines', `must add up to 0 to ${MAX_AMOUNT}, not ${total}`);
  return [Carts.append(id, { type: 'CartWritten', currency, lines, total: Number(total) })];
}

export function createCart(id: string, currency: string, lines: readonly Line[]): Command {
  return { needs: [Carts.fresh(id)], decide: () => write(id, currency, lines) };
}

export function rewriteCart(id: string, seenVersion: number, lines: readonly Line[]): Command {
  return {
    needs: [Carts.byId(id)],
    decide(streams) {
      const cart = streams.get(Carts, id);
      if (!cart) return notFound('cart');
      const { version, currency } = cart;
      if (version !== seenVersion)
        return refuse('stale', 'cart_changed', `The cart is at version ${version}. Read it again.`, { version });
      return lockRefusal(cart) ?? write(id, currency, lines);
    },
  };
}

/** What a checkout charges for a cart: its total, if that is the one that the shopper saw. */
export function priceOfCart(cart: CartState | undefined, seenVersion?: number, seenTotal?: number): number | Refusal {
  if (!cart) return notFound('cart');
  const { version, total } = cart;
  const locked = lockRefusal(cart);
  if (locked) return locked;
  if (version !== seenVersion || total !== (seenTotal ?? total))
    return refuse('conflict', 'cart_changed', `The cart is at version ${version}, with a total of ${total}.`, {
      version,
    });
  return total > 0 ? total : invalidField('cartId', 'names a cart with nothing to pay');
}
