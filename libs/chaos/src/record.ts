/** One order or direct payment, as its client was told of it. The judge expects exactly this of the money. */
export interface Sale {
  readonly id: string;
  readonly storeId: string;
  readonly cardId: string | undefined;
  isPaid: boolean;
  /** What each tender has paid, less its refunds. */
  kept: { readonly type: string; readonly giftCardId?: string; readonly paymentId?: string; amount: number }[];
  /** A gift card that it sold, less what refunds took off it. */
  sold?: { readonly id: string; amount: number };
}

/** A gift card and the cards that replaced it, which share one value. */
export interface Gift {
  readonly ids: string[];
  code: string;
  /** What it was given or lost outside of sales. */
  funded: number;
}

export class Counts extends Map<string, number> {
  add(name: string, amount = 1): void {
    this.set(name, this.of(name) + amount);
  }

  of(name: string): number {
    return this.get(name) ?? 0;
  }

  override toString(): string {
    return [...this]
      .sort(([, a], [, b]) => b - a)
      .map(([name, count]) => `${name} ${count}`)
      .join(', ');
  }
}
