import type { Schemas, SendOptions } from '@holdfast/client';
import type { DemoShop, ScenarioLine, ScenarioOffer } from '@holdfast/contracts';
import { toMajorUnits } from '@holdfast/money';
import { setTimeout as sleep } from 'node:timers/promises';
import { CURRENCY, type Shop, type Town } from '../seed';
import { orderNumber, pay, type Checkout } from '../till';

const PATIENCE_MS = 45_000;
const POLL_MS = 200;

export interface Scenario extends ScenarioOffer {
  readonly shop: DemoShop;
  run(play: Play): Promise<void>;
}

/** A customer with new cards, so that every cent on them is accounted for by one scenario. */
export interface Customer {
  readonly card: Schemas['BankCard'];
  readonly gift: Schemas['NewGiftCard'];
}

export const money = (amount: number) => `$${toMajorUnits(amount, CURRENCY)}`;

/** What a scenario acts through, and the story that it has told so far. */
export class Play {
  readonly lines: ScenarioLine[] = [];

  constructor(
    readonly town: Town,
    readonly shop: Shop,
    private readonly pauseMs: number,
    readonly point?: string,
  ) {}

  say(text: string): void {
    this.lines.push({ text });
  }

  /** `text` says what should be true, and `holds` whether the API shows that it is. */
  check(holds: boolean, text: string, checkout?: Checkout): void {
    this.lines.push({ text, holds, checkout: checkout && { storeId: this.shop.id, id: checkout.id } });
  }

  /** Only so that the viewer has time to look. */
  linger(pauses = 1): Promise<void> {
    return sleep(this.pauseMs * pauses);
  }

  async until<Found>(what: string, look: () => Promise<Found | false | undefined>): Promise<Found> {
    for (const untilMs = Date.now() + PATIENCE_MS; Date.now() < untilMs; await sleep(POLL_MS)) {
      const found = await look();
      if (found) return found;
    }
    throw new Error(`Gave up waiting for ${what}.`);
  }

  async setBank(mode: Schemas['SetBankFaults']['mode']): Promise<void> {
    await this.town.admin.put('/v1/sandbox/bank', { body: { mode, bankId: this.town.bankId } });
  }

  async isBreakerClosed(): Promise<boolean> {
    const { data } = await this.town.admin.get('/v1/breakers');
    return data.every(({ bankId, state }) => bankId !== this.town.bankId || state === 'closed');
  }

  async customer({ balance = 20_000, giftValue = 1011 } = {}): Promise<Customer> {
    const { admin, bankId } = this.town;
    const [card, gift] = await Promise.all([
      admin.post('/v1/bank/cards', { body: { holder: 'A visitor', currency: CURRENCY, balance, bankId } }),
      this.shop.api.post('/v1/gift-cards', { body: { amount: giftValue, currency: CURRENCY } }),
    ]);
    return { card, gift };
  }

  /** The gift card pays first, and the bank card the rest. */
  splitOrder({ card, gift }: Customer, amount: number) {
    const tenders: Schemas['TenderOffer'][] = [
      { type: 'gift_card', code: gift.code },
      { type: 'card', token: card.token },
    ];
    return { amount, tenders, reference: orderNumber() };
  }

  pay(customer: Customer, amount: number, options?: SendOptions): Promise<Checkout> {
    const paying = pay(this.shop, this.splitOrder(customer, amount), options);
    // A scenario awaits it later, or has failed for another reason by then.
    paying.catch(() => undefined);
    return paying;
  }

  /** What has left each card, or is held on it, as its own service tells it. */
  async spentBy({ card, gift }: Customer): Promise<{ onCard: number; onGift: number }> {
    const [cardNow, giftNow] = await Promise.all([
      this.town.admin.get('/v1/bank/cards/{id}', { path: card }),
      this.shop.api.get('/v1/gift-cards/{id}', { path: gift }),
    ]);
    return { onCard: card.available - cardNow.available, onGift: gift.available - giftNow.available };
  }

  async checkPaidOnce(customer: Customer, checkout: Checkout): Promise<void> {
    const { onCard, onGift } = await this.spentBy(customer);
    const holds = checkout.paid && onCard + onGift === checkout.amount;
    const taken = `${money(onGift)} left the gift card and ${money(onCard)} the bank card`;
    this.check(holds, `An order of ${money(checkout.amount)} is paid once: ${taken}.`, checkout);
  }
}
