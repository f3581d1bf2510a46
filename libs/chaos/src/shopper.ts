import type { Schemas } from '@holdfast/client';
import type { Answer } from '@holdfast/testing';
import { Client } from './client';
import type { Random } from './random';
import type { Gift, Sale } from './record';
import type { BankCard, Shop, World } from './world';

type Checkout = Schemas['Checkout'];
export type Order = Schemas['CreateCheckout'] & { amount: number; currency: string };

/** Shoppers pay with the newest cards, so that they keep meeting on the same few. */
const GIFTS_IN_USE = 12;

/** One visit to one shop. It writes down what it is told, and nothing else. */
export class Shopper {
  readonly random: Random;
  readonly shop: Shop;
  readonly card: BankCard;
  readonly client: Client;

  constructor(
    readonly world: World,
    readonly name: string,
  ) {
    this.random = world.random(name);
    this.shop = this.random.pick(world.shops);
    this.card = this.random.pick(this.shop.cards);
    this.client = new Client(world, world.random(`${name} habits`));
  }

  /** Throws on any status but those expected. */
  async post(
    path: string,
    body: object | string | undefined,
    expected: readonly number[],
    key?: string,
  ): Promise<Answer> {
    const answer = await this.client.post(this.shop.store, path, body, key);
    if (!expected.includes(answer.status)) throw new Error(`POST ${path} gave ${answer.text}`);
    return answer;
  }

  async reportCard(): Promise<void> {
    await this.client.post(this.world.admin, `/v1/bank/cards/${this.card.id}/report`, { reason: 'stolen' });
  }

  cardOrder(maxAmount = 10_007): Order {
    const amount = this.random.between(101, maxAmount);
    const tenders = [{ type: 'card', token: this.card.token } as const];
    return { amount, currency: this.shop.store.currency, tenders, shopperId: this.name };
  }

  /** Up to three gift cards, sometimes cash, and nearly always a card. */
  order(): Order {
    const { random } = this;
    const order = this.cardOrder();
    const gifts = new Set(Array.from({ length: random.pick([0, 1, 1, 1, 2, 3]) }, () => this.gift()));
    const part = () => random.between(1, order.amount >> 2);
    const tenders: Order['tenders'] = [...gifts].map(({ code }) => ({
      type: 'gift_card',
      code,
      amount: random.chance(0.3) ? part() : undefined,
    }));
    if (random.chance(0.05)) tenders.push({ type: 'external', method: 'cash', amount: part() });
    if (tenders.length === 0 || random.chance(0.95)) tenders.push(...order.tenders);
    return { ...order, tenders };
  }

  gift(): Gift {
    return this.random.pick(this.shop.gifts);
  }

  /** Puts a new gift card into use. */
  adopt(gift: Gift): void {
    const { gifts } = this.shop;
    this.world.gifts.push(gift);
    // The richest of the first cards stay, so that not every gift card is empty.
    if (gifts.push(gift) > GIFTS_IN_USE)
      gifts.splice(
        gifts.findIndex(({ funded }) => funded < 1_000_000),
        1,
      );
  }

  /** Writes down the checkout that a final answer holds. */
  note({ body }: Answer, amount: number): Sale {
    const checkout: Checkout = body.checkout ?? body;
    const { id, paid, tenders } = checkout;
    const kept = tenders.map(({ type, giftCardId, paymentId, amountCaptured }) => ({
      type,
      giftCardId,
      paymentId,
      amount: paid ? amountCaptured : 0,
    }));
    const total = kept.reduce((sum, tender) => sum + tender.amount, 0);
    this.world.check(total === (paid ? amount : 0), () => `${id} took ${total} for an order of ${amount}.`);
    this.world.outcomes.add(
      paid
        ? tenders.some(({ offline }) => offline)
          ? 'paid offline'
          : 'paid'
        : (checkout.failureCode ?? checkout.status),
    );
    return this.noteSale(id, paid, kept);
  }

  noteSale(id: string, isPaid: boolean, kept: Sale['kept']): Sale {
    const sale = { id, storeId: this.shop.store.id, cardId: this.card.id, isPaid, kept };
    this.world.sales.push(sale);
    return sale;
  }
}
