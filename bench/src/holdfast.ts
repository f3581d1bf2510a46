import { createClient } from '@holdfast/client';
import { eventually, startStack, type LaunchOptions, type Stack, type TestStore } from '@holdfast/testing';
import { deepEqual, equal } from 'node:assert/strict';
import { inParallel } from '../feature-bench';
import { BALANCE, CARDS, STORES, type Contestant } from './contestant';

export interface Holdfast extends Contestant {
  readonly stack: Stack;
  readonly stores: readonly TestStore[];
}

async function spentFrom(cards: AsyncIterable<{ available: number }>): Promise<number> {
  let spent = 0;
  for await (const { available } of cards) spent += BALANCE - available;
  return spent;
}

const total = (amounts: readonly number[]) => amounts.reduce((sum, amount) => sum + amount, 0);

/** `holdfast up` with its shipped defaults, filled through its public port. */
export async function startHoldfast(options?: LaunchOptions): Promise<Holdfast> {
  const stack = await startStack(options);
  const stores = await inParallel(STORES, () => stack.newStore());
  const codes = await inParallel(
    CARDS,
    async (card) => (await stores[card % STORES]!.giftCard(BALANCE)).code as string,
  );
  const tokens = await inParallel(CARDS, async () => (await stores[0]!.bankCard(BALANCE)).token as string);
  const { url, adminKey, processes } = stack.info();
  const admin = createClient({ url, key: adminKey, timeoutMs: 600_000 });
  const acrossStores = async (read: (store: typeof admin) => Promise<number>) =>
    total(await Promise.all(stores.map(({ apiKey }) => read(createClient({ url, key: apiKey })))));
  const bookedSales = () =>
    acrossStores(async (store) => {
      const { data } = await store.get('/v1/ledger/balances');
      return -Number(data.find(({ account }) => account === 'sales')?.balance ?? 0);
    });

  return {
    stack,
    stores,
    url,
    processes,
    requestOf: ({ store, giftCard, bankCard, amount, gift }) => ({
      headers: ['authorization', `Bearer ${stores[store]!.apiKey}`],
      body: JSON.stringify({
        amount,
        currency: 'USD',
        tenders: [
          { type: 'gift_card', code: codes[giftCard], amount: gift },
          { type: 'card', token: tokens[bankCard] },
        ],
      }),
    }),
    async verify(told) {
      const endedAtMs = performance.now();
      await eventually(async () => equal(await bookedSales(), told.amount), { intervalMs: 50, timeoutMs: 120_000 });
      const ledgerLagMs = performance.now() - endedAtMs;
      const query = { limit: 500 };
      const gift = await acrossStores((store) => spentFrom(store.list('/v1/gift-cards', { query })));
      const card = await spentFrom(admin.list('/v1/bank/cards', { query }));
      deepEqual({ gift, card }, { gift: told.gift, card: told.amount - told.gift });
      return { ledgerLagMs };
    },
    stop: () => stack.stop(),
  };
}
