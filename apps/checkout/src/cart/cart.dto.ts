import { Amount, Choice, Currency, Integer, List, Text, Time } from '@holdfast/http-api';
import { MAX_AMOUNT } from '@holdfast/money';
import { CART_STATUSES, type CartState } from './cart.rules';

const MAX_LINES = 500;

class CartLine {
  @Text({ max: 500 }) description!: string;
  @Integer({ min: 1, max: 1_000_000 }) quantity!: number;
  @Amount({ min: -MAX_AMOUNT, description: 'Negative for a discount.' }) unitAmount!: number;
}

export class CreateCart {
  @Currency() currency!: string;
  @List(() => CartLine, { max: MAX_LINES }) lines!: readonly CartLine[];
}

export class RewriteCart {
  @Currency({ optional: true }) currency?: string;
  @List(() => CartLine, { max: MAX_LINES, description: 'They replace all the lines.' }) lines!: CartLine[];
}

export class Cart extends CreateCart {
  @Text() id!: string;
  @Integer({ min: 1, description: 'Also the ETag.' }) version!: number;
  @Choice(CART_STATUSES) status!: CartState['status'];
  @Amount({ min: 0 }) total!: number;
  @Text({ optional: true, description: 'The checkout that is paying it, or has paid it.' }) checkoutId?: string;
  @Time() createdAt!: string;
  @Text({ optional: true }) createdBy?: string;
}
