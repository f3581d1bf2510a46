import { eventually, type Json, type Stack, type TestStore } from '@holdfast/testing';
import { randomUUID } from 'node:crypto';

/** One store in which every kind of operation that moves money can be made to happen. */
export class MixedTrade {
  private constructor(
    private readonly stack: Stack,
    readonly store: TestStore,
    readonly bankCard: Json,
    private readonly emptyCard: Json,
  ) {}

  static async open(stack: Stack, settings: object = {}): Promise<MixedTrade> {
    const offline = { floorLimit: 10_000, totalLimit: 1e9, maxAgeSeconds: 3600 };
    const store = await stack.newStore({ offline, ...settings });
    return new MixedTrade(stack, store, await store.bankCard(1e10), await store.bankCard(0));
  }

  get operations(): (() => Promise<unknown>)[] {
    const { store } = this;
    const { currency } = store;
    const checkouts = (id: string, action: string, body = {}) => store.create(`/v1/checkouts/${id}/${action}`, body);
    return [
      () => this.splitSale(),
      async () => checkouts((await this.splitSale()).id, 'refunds', { amount: 3001 }),
      async () => checkouts((await this.splitSale({ capture: 'manual' })).id, 'capture', { amount: 4003 }),
      async () => checkouts((await this.splitSale({ capture: 'manual' })).id, 'cancel'),
      () => this.splitSale({ capture: 'manual' }),
      async () => {
        const tenders = [await this.gift(1009), { type: 'card', token: this.emptyCard.token }];
        expect((await store.post('/v1/checkouts', { amount: 5003, currency, tenders })).status).toBe(402);
      },
      async () => {
        const tenders = [{ type: 'external', method: 'cash', amount: 1003 }, this.card];
        const sale = await this.sell({ tenders, issueGiftCards: [{ amount: 2507 }] });
        await checkouts(sale.id, 'refunds', { amount: 4501 });
      },
      async () => {
        const { id } = await store.giftCard(2003, { funding: 'store_credit' });
        await store.create(`/v1/gift-cards/${id}/loads`, { amount: 307, funding: 'store_credit' });
        await store.create(`/v1/gift-cards/${id}/adjustments`, { amount: -101, reason: 'Miscounted' });
        await store.create(`/v1/gift-cards/${id}/cash-out`, { amount: 53 });
        await store.create(`/v1/gift-cards/${id}/replace`, {});
      },
      () => store.giftCard(709, { funding: 'promotional', expiresAt: new Date(Date.now() + 5000).toISOString() }),
      async () => {
        const payment = await store.create('/v1/payments', { amount: 1201, currency, token: this.bankCard.token });
        await store.create(`/v1/payments/${payment.id}/refunds`, { amount: 203 });
      },
      async () => checkouts((await this.tillSale(this.bankCard.token)).id, 'refunds', { amount: 103 }),
      () => this.tillSale('tok_unknown'),
      async () => {
        const undone = await this.importCard(randomUUID());
        await store.create(`/v1/gift-cards/imports/${undone.id}/undo`);
        const code = randomUUID();
        await this.importCard(code);
        await this.sell({ tenders: [{ type: 'gift_card', code, amount: 13 }, this.card] });
      },
      async () => {
        const { token } = await store.bankCard(9001, { challenge: true });
        const tenders = [await this.gift(1009), { type: 'card', token }];
        const { body } = await store.post('/v1/checkouts', { amount: 5003, currency, tenders });
        await this.stack.admin.create(`/v1/sandbox/challenges/${body.nextAction.paymentId}`, { outcome: 'pass' });
      },
    ];
  }

  async eachOnce(): Promise<void> {
    await Promise.all(this.operations.map((operation) => operation()));
  }

  /** Trades until the returned function is called, which gives the number of operations. */
  keepBusy(shoppers = 3): () => Promise<number> {
    const { operations } = this;
    let [count, isOpen] = [0, true];
    const shopping = Array.from({ length: shoppers }, async () => {
      while (isOpen) await operations[count++ % operations.length]!();
    });
    const done = Promise.all(shopping).then(() => count);
    done.catch(() => undefined);
    return () => ((isOpen = false), done);
  }

  /** 2011 from a new gift card, and 3026 from the bank card. */
  async splitSale(extra: object = {}): Promise<Json> {
    return this.sell({ tenders: [await this.gift(2011), this.card], ...extra });
  }

  private get card() {
    return { type: 'card', token: this.bankCard.token };
  }

  private async gift(amount: number) {
    return { type: 'gift_card', code: (await this.store.giftCard(amount)).code };
  }

  /** A store stages one import at a time, so this waits its turn. */
  private importCard(code: string): Promise<Json> {
    return eventually(() => this.store.create('/v1/gift-cards/imports', `code,balance\n${code},19\n`));
  }

  private sell(order: object): Promise<Json> {
    return this.store.create('/v1/checkouts', { amount: 5037, currency: this.store.currency, ...order });
  }

  private tillSale(token: string): Promise<Json> {
    const sale = { amount: 907, currency: this.store.currency, token, approvedAt: new Date().toISOString() };
    return this.store.create('/v1/offline/sales', { attemptKey: randomUUID(), ...sale });
  }
}
