/** What a store's money should do, in plain numbers. It shares no code with the product. */

export type Funding = 'purchased' | 'promotional' | 'store_credit';

export interface ModelCard {
  readonly id: string;
  readonly code: string;
  readonly funding: Funding;
  available: number;
  held: number;
  isFrozen: boolean;
  successor?: ModelCard;
}

export interface ModelTender {
  /** A gift card, or which other kind of tender. */
  readonly from: ModelCard | 'card' | 'external';
  readonly share: number;
  /** Captured, and not refunded. */
  kept: number;
}

export interface ModelSale {
  readonly id: string;
  readonly amount: number;
  readonly tenders: ModelTender[];
  status: 'authorized' | 'completed' | 'canceled';
  sold?: { card: ModelCard; price: number };
}

const LIABILITY = {
  purchased: 'gift_card_liability',
  promotional: 'promotional_liability',
  store_credit: 'store_credit_liability',
};
export const ORIGIN = {
  purchased: 'gift_card_clearing',
  promotional: 'promotions',
  store_credit: 'store_credit_granted',
};

export const sum = (amounts: number[]) => amounts.reduce((a, b) => a + b, 0);
export const current = (card: ModelCard): ModelCard => (card.successor ? current(card.successor) : card);
export const canPay = (card: ModelCard) => !card.isFrozen && !card.successor;
export const statusOf = (card: ModelCard) => (card.successor ? 'replaced' : card.isFrozen ? 'frozen' : 'active');
const kindOf = ({ from }: ModelTender) => (typeof from === 'string' ? from : 'gift');

export class ShopModel {
  readonly cards: ModelCard[] = [];
  readonly sales: ModelSale[] = [];
  readonly bank: { available: number; held: number };
  private readonly accounts: Record<string, number> = {};

  constructor(bankBalance: number) {
    this.bank = { available: bankBalance, held: 0 };
  }

  /** The ledger's accounts that are not zero. Liabilities are read off the cards, so they must balance the rest. */
  get ledger(): Record<string, number> {
    const all = { ...this.accounts };
    for (const { funding, available, held } of this.cards)
      all[LIABILITY[funding]] = (all[LIABILITY[funding]] ?? 0) - available - held;
    return Object.fromEntries(Object.entries(all).filter(([, balance]) => balance !== 0));
  }

  addCard({ id, code }: { id: string; code: string }, funding: Funding, available = 0): ModelCard {
    const card = { id, code, funding, available, held: 0, isFrozen: false };
    this.cards.push(card);
    return card;
  }

  /** Puts value on a card at the cost of an account, or takes it off. */
  fund(card: ModelCard, amount: number, account: string): void {
    card.available += amount;
    this.debit(account, amount);
  }

  authorize(id: string, amount: number, tenders: ModelTender[]): ModelSale {
    for (const { from, share } of tenders) {
      if (from === 'external') continue;
      const purse = from === 'card' ? this.bank : from;
      purse.available -= share;
      purse.held += share;
    }
    const sale: ModelSale = { id, amount, tenders, status: 'authorized' };
    this.sales.push(sale);
    return sale;
  }

  /** Capturing nothing cancels. */
  capture(sale: ModelSale, amount: number): void {
    sale.status = amount > 0 ? 'completed' : 'canceled';
    for (const tender of this.inOrder(sale, 'gift', 'external', 'card')) {
      const { from, share } = tender;
      if (from !== 'external') {
        (from === 'card' ? this.bank : from).held -= share;
        (from === 'card' ? this.bank : current(from)).available += share;
      }
      const taken = Math.min(amount, share);
      this.take(tender, taken);
      amount -= taken;
    }
  }

  /** False if it must be refused. What goes beyond the goods must come off the gift card that the sale sold. */
  refund(sale: ModelSale, amount: number): boolean {
    const left = sum(sale.tenders.map(({ kept }) => kept));
    const { sold } = sale;
    const reclaim = Math.max(0, amount - (left - (sold?.price ?? 0)));
    if (amount > left || (sold && reclaim > current(sold.card).available)) return false;
    if (sold) {
      this.fund(current(sold.card), -reclaim, 'sales');
      sold.price -= reclaim;
    }
    for (const tender of this.inOrder(sale, 'gift', 'card', 'external')) {
      const back = Math.min(amount, tender.kept);
      this.take(tender, -back);
      amount -= back;
    }
    return true;
  }

  private take(tender: ModelTender, amount: number): void {
    const { from } = tender;
    tender.kept += amount;
    this.debit('sales', -amount);
    if (from !== 'external') (from === 'card' ? this.bank : current(from)).available -= amount;
    if (typeof from === 'string') this.debit(from === 'card' ? 'processor_receivable' : 'external_clearing', amount);
  }

  private inOrder({ tenders }: ModelSale, ...kinds: string[]): ModelTender[] {
    return kinds.flatMap((kind) => tenders.filter((tender) => kindOf(tender) === kind));
  }

  private debit(account: string, amount: number): void {
    this.accounts[account] = (this.accounts[account] ?? 0) + amount;
  }
}
