export const STORES = 20;
export const CARDS = 10_000;
/** Enough that nothing is declined, even on one card. */
export const BALANCE = 100_000_000_000;

/** Cards are numbered from 0. Gift card N belongs to store N modulo STORES. */
export interface Sale {
  readonly store: number;
  readonly giftCard: number;
  readonly bankCard: number;
  readonly amount: number;
  /** The gift card's part of the amount. */
  readonly gift: number;
}

/** What callers were told was paid. */
export interface Takings {
  count: number;
  amount: number;
  gift: number;
}

/** A running system that takes POST /v1/checkouts. */
export interface Contestant {
  readonly url: string;
  readonly processes: readonly { name: string; pid: number }[];
  requestOf(sale: Sale): { headers: string[]; body: string };
  /** Throws unless the money agrees with what callers were told. Gives the time that the ledger took to catch up. */
  verify(told: Takings): Promise<{ ledgerLagMs: number }>;
  stop(): Promise<void>;
}
