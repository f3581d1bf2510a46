import { HoldfastError, type Schemas } from '@holdfast/client';
import { SHOPS, type DemoShop } from '@holdfast/contracts';
import { randomInt } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { CURRENCY, type Town } from './seed';
import { orderNumber, pay } from './till';

/** The town's page says that it is watching more often than this. */
const WATCH_LASTS_MS = 5000;
const PRICES: Record<DemoShop, readonly [number, number]> = {
  bakery: [280, 1900],
  books: [900, 6400],
  flowers: [1200, 4800],
};

const anyOf = <Item>(items: readonly Item[]) => items[randomInt(items.length)]!;

/** Residents who go shopping, one after another, for as long as someone watches. */
export class Shoppers {
  private watchedUntilMs = 0;
  private isOut = false;

  constructor(
    private readonly town: Town,
    private readonly mustStayHome: () => boolean,
  ) {}

  noticeWatcher(): void {
    this.watchedUntilMs = Date.now() + WATCH_LASTS_MS;
    if (!this.isOut) void this.keepShopping();
  }

  private async keepShopping(): Promise<void> {
    this.isOut = true;
    while (Date.now() < this.watchedUntilMs) {
      if (!this.mustStayHome()) await this.buySomething().catch(reportTrouble);
      await sleep(randomInt(2200, 4200));
    }
    this.isOut = false;
  }

  private async buySomething(): Promise<void> {
    const name = anyOf(SHOPS);
    const shop = this.town.shops[name];
    const { token, customerId } = anyOf(this.town.residents);
    const amount = randomInt(...PRICES[name]);
    const tenders: Schemas['TenderOffer'][] = [{ type: 'card', token }];
    if (randomInt(3) > 0) {
      const body = { amount: anyOf([500, 1000, 1500]), currency: CURRENCY };
      tenders.unshift({ type: 'gift_card', code: (await shop.api.post('/v1/gift-cards', { body })).code });
    }
    await pay(shop, { amount, tenders, reference: orderNumber(), shopperId: customerId }, { retryForMs: 5000 });
  }
}

function reportTrouble(error: unknown): void {
  console.error('A shopper gave up:', error instanceof HoldfastError ? error.message : error);
}
