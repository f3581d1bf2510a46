import type { Schemas } from '@holdfast/client';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from './client';
import { Counts, type Sale } from './record';
import type { Shop, World } from './world';

const BREAKS_CLOSE_MS = 30_000;

/**
 * Compares what clients were told with the cards at the bank, the gift cards, the ledger and the feeds. It reads only the
 * public API, and never the audit, so that a mistake cannot hide in both.
 */
export async function judge(world: World): Promise<string[]> {
  const trial = new Trial(world);
  await trial.hearBank();
  for (const shop of world.shops) await trial.hearShop(shop);
  return trial.findings;
}

class Trial {
  readonly findings: string[] = [];
  private readonly client: Client;
  /** What the bank has kept or holds, by payment. */
  private readonly atBank = new Counts();

  constructor(private readonly world: World) {
    this.client = new Client(world, world.random('judge'));
  }

  async hearBank(): Promise<void> {
    const storeIds = this.world.shops.map(({ store }) => store.id);
    for await (const charge of this.client.list<Schemas['BankCharge']>(this.world.admin, '/v1/bank/charges')) {
      const { id, storeId = '', status, amountCaptured, amountReturned } = charge;
      if (!storeIds.includes(storeId)) continue;
      this.atBank.add(id, amountCaptured - amountReturned);
      if (status === 'held' || status === 'challenged') this.findings.push(`The bank still has ${id} ${status}.`);
    }
  }

  async hearShop(shop: Shop): Promise<void> {
    const sales = this.world.sales.filter(({ storeId }) => storeId === shop.store.id);
    const told = new Counts();
    for (const { id, kept, sold } of sales) {
      for (const { type, amount } of kept) {
        if (amount < 0) this.findings.push(`${id} refunded more to its ${type} than that had paid.`);
        told.add(type, amount);
      }
      told.add('sold', sold?.amount ?? 0);
    }
    await this.checkCheckouts(shop, sales);
    const { charged, lost, owed } = await this.checkBankCards(shop, sales);
    const liability = await this.checkGiftCards(shop, sales);
    await this.checkFeed(shop);

    const { body } = await this.client.send(shop.store, 'GET', '/v1/ledger/balances');
    const books = new Counts(
      (body.data as { account: string; balance: number }[]).map(({ account, balance }) => [account, Number(balance)]),
    );
    // Payouts and fees move the receivable on.
    for (const account of ['payouts_in_transit', 'bank', 'processor_fees'])
      books.add('processor_receivable', books.of(account));
    const expected = {
      sales: told.of('sold') - told.of('card') - told.of('gift_card') - told.of('external'),
      gift_card_liability: -liability,
      processor_receivable: charged,
      external_clearing: told.of('external'),
      offline_receivable: 0,
      offline_losses: lost,
      refunds_owed: -owed,
    };
    for (const [account, balance] of Object.entries(expected))
      this.compare(`The ledger's ${account} of ${shop.store.id}`, books.of(account), balance);
  }

  /** No checkout is open, and none is paid but those whose clients were told so. */
  private async checkCheckouts({ store }: Shop, sales: readonly Sale[]): Promise<void> {
    const paid = new Set(sales.filter(({ id, isPaid }) => isPaid && id.startsWith('chk_')).map(({ id }) => id));
    for await (const { id, status } of this.client.list<Schemas['Checkout']>(store, '/v1/checkouts')) {
      const wasToldPaid = paid.delete(id);
      const isRight = wasToldPaid ? status === 'completed' : status === 'failed' || status === 'canceled';
      if (!isRight)
        this.findings.push(`${id} is ${status}, and its client was ${wasToldPaid ? '' : 'not '}told that it is paid.`);
    }
    for (const id of paid) this.findings.push(`${id} was paid, and is gone.`);
  }

  /** The bank may differ from what a client was told in two ways, and the store must be able to see both. */
  private async checkBankCards({ store, cards }: Shop, sales: readonly Sale[]) {
    const due = new Counts();
    const cardOf = new Map<string, string | undefined>();
    for (const { cardId, kept } of sales) {
      for (const { paymentId, amount } of kept) {
        if (!paymentId) continue;
        due.add(paymentId, amount);
        cardOf.set(paymentId, cardId);
      }
    }

    const totals = { charged: 0, lost: 0, owed: 0 };
    const spent = new Counts();
    for await (const payment of this.client.list<Schemas['Payment']>(store, '/v1/payments')) {
      const { id, offlineApproval, reversalRefused, amountCaptured } = payment;
      const [lost, owed] = [offlineApproval?.amountLost ?? 0, reversalRefused ? amountCaptured : 0];
      if (lost > 0 && !cards.find((card) => card.id === cardOf.get(id))?.isDoomed)
        this.findings.push(`${id} was booked as a loss, although its card is good.`);
      const charged = due.of(id) - lost + owed;
      this.compare(`What the bank kept of ${id}`, this.atBank.of(id), charged);
      spent.add(cardOf.get(id) ?? '', charged);
      due.delete(id);
      totals.charged += charged;
      totals.lost += lost;
      totals.owed += owed;
    }
    for (const [id, amount] of due) this.compare(`What the gateway knows of ${id}`, 0, amount);

    for (const { id, opening } of cards) {
      const { balance, held } = (await this.client.send(this.world.admin, 'GET', `/v1/bank/cards/${id}`)).body;
      this.compare(`The balance of ${id}`, balance, opening - spent.of(id));
      this.compare(`What is held on ${id}`, held, 0);
    }
    return totals;
  }

  /** Gives what the store owes on its gift cards. */
  private async checkGiftCards({ store }: Shop, sales: readonly Sale[]): Promise<number> {
    const firstIdOf = new Map(this.world.gifts.flatMap(({ ids }) => ids.map((id) => [id, ids[0]!])));
    const familyOf = (id: string) => firstIdOf.get(id) ?? id;
    const expected = new Counts(this.world.gifts.map(({ ids, funded }) => [ids[0]!, funded]));
    for (const { kept, sold } of sales) {
      if (sold) expected.add(sold.id, sold.amount);
      for (const { giftCardId, amount } of kept) if (giftCardId) expected.add(familyOf(giftCardId), -amount);
    }

    const balances = new Counts();
    for await (const { id, balance, held, replacedBy } of this.client.list<Schemas['GiftCard']>(
      store,
      '/v1/gift-cards',
    )) {
      balances.add(familyOf(id), balance);
      this.compare(`What is held on ${id}`, held, 0);
      if (replacedBy) this.compare(`What is stranded on the replaced ${id}`, balance, 0);
      if (balance < 0) this.findings.push(`${id} is overspent, at ${balance}.`);
    }
    let liability = 0;
    for (const [id, balance] of balances) {
      this.compare(`The balance of ${id}`, balance, expected.of(id));
      liability += expected.of(id);
    }
    return liability;
  }

  /** Reconcile has the bank's rows, each once, and no break stays open: the bank's feed has told the truth throughout. */
  private async checkFeed({ store }: Shop): Promise<void> {
    const { client, world } = this;
    let accountId: string | undefined;
    let breaks: Schemas['Break'][];
    for (const untilMs = Date.now() + BREAKS_CLOSE_MS; ; await sleep(500)) {
      accountId = await client.refreshSettlement(store);
      breaks = (await client.send(store, 'GET', '/v1/breaks?status=open')).body.data;
      if (breaks.length === 0 || Date.now() > untilMs) break;
    }
    for (const { reference, detail } of breaks) this.findings.push(`A break on ${reference} stays open: ${detail}`);

    const rows = client.list<{ amount: number }>(store, `/v1/accounts/${accountId}/transactions`);
    let total = 0;
    for await (const { amount } of rows) total += amount;
    const { body } = await client.send(world.admin, 'GET', `/v1/bank/settlement-accounts?storeId=${store.id}`);
    const balance: number = body.data[0]?.balance ?? 0;
    if (total !== balance) this.findings.push(`The rows of ${accountId} sum to ${total}, and the bank has ${balance}.`);
  }

  private compare(subject: string, actual: number, expected: number): void {
    if (actual !== expected)
      this.findings.push(`${subject} is ${actual}; by what clients were told it should be ${expected}.`);
  }
}
