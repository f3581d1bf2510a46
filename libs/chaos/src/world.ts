import type { Caller, Stack, TestStore } from '@holdfast/testing';
import { Random } from './random';
import { Counts, type Gift, type Sale } from './record';

export interface BankCard {
  readonly id: string;
  readonly token: string;
  readonly opening: number;
  /** May be reported stolen during the campaign, so a debit played back to it may be lost. */
  readonly isDoomed: boolean;
}

export interface Shop {
  readonly store: TestStore;
  /** Absent where the store approves nothing offline. */
  readonly floorLimit?: number;
  readonly cards: readonly BankCard[];
  /** Those that shoppers pay with. */
  readonly gifts: Gift[];
}

const OFFLINE = { floorLimit: 4000, totalLimit: 2_000_000, maxAgeSeconds: 86_400 };
const STORES = [
  { currency: 'USD', offline: OFFLINE },
  { currency: 'JPY' },
  { currency: 'KWD', risk: { ticketLimit: 9000 } },
  { currency: 'HUF', offline: OFFLINE, risk: { ticketLimit: 9500 } },
];
const RICH = 900_000_000_007;
const CARDS = [
  ...Array.from({ length: 12 }, () => ({ balance: RICH })),
  { balance: 50_003 },
  { balance: 0, creditLimit: 20_011 },
  { balance: RICH, challenge: true },
  { balance: RICH, isDoomed: true },
];
const GIFTS_PER_SHOP = 8;

/** The stores and cards of a campaign, and all that its clients have been told. */
export class World {
  readonly sales: Sale[] = [];
  readonly gifts: Gift[] = [];
  /** Broken promises. */
  readonly findings: string[] = [];
  readonly outcomes = new Counts();
  healedAtMs = Infinity;

  private constructor(
    readonly seed: number,
    readonly admin: Caller,
    readonly bankIds: readonly string[],
    readonly shops: readonly Shop[],
  ) {
    this.gifts.push(...shops.flatMap(({ gifts }) => gifts));
  }

  static async create(stack: Stack, seed: number): Promise<World> {
    const { admin } = stack;
    const banks = await Promise.all(['North', 'South'].map((name) => admin.create('/v1/bank/banks', { name })));
    const bankIds = banks.map(({ id }) => id as string);
    const shops = STORES.map(async (settings, index): Promise<Shop> => {
      const store = await stack.newStore({ name: `Chaos ${index + 1}`, bankId: bankIds[index >> 1], ...settings });
      const cards = CARDS.map(
        async ({ balance, isDoomed = false, ...extra }: (typeof CARDS)[number] & { isDoomed?: boolean }) => {
          const { id, token } = await store.bankCard(balance, extra);
          return { id, token, opening: balance, isDoomed };
        },
      );
      const gifts = Array.from({ length: GIFTS_PER_SHOP }, async (_, place) => {
        const funded = 1003 * 5 ** place;
        const { id, code } = await store.giftCard(funded);
        return { ids: [id], code, funded };
      });
      return {
        store,
        floorLimit: settings.offline?.floorLimit,
        cards: await Promise.all(cards),
        gifts: await Promise.all(gifts),
      };
    });
    return new World(seed, admin, bankIds, await Promise.all(shops));
  }

  random(actor: string): Random {
    return new Random(`${this.seed} ${actor}`);
  }

  /** Records a finding unless the promise holds. */
  check(holds: boolean, finding: () => string): void {
    if (!holds) this.findings.push(finding());
  }
}
