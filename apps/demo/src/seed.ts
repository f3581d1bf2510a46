import type { HoldfastClient, Schemas } from '@holdfast/client';
import { SHOPS, type DemoShop } from '@holdfast/contracts';

export const CURRENCY = 'USD';

const SHOP_SETTINGS: Record<DemoShop, Omit<Schemas['CreateStore'], 'currency'>> = {
  bakery: { name: 'Town Bakery', offline: { floorLimit: 5000, totalLimit: 100_000, maxAgeSeconds: 86_400 } },
  books: { name: 'Town Books' },
  flowers: { name: 'Town Flowers' },
};

/** One of them is always short of money, and one has reported the card stolen. */
const RESIDENTS = [
  { name: 'Ada Thistle', balance: 9_000_000 },
  { name: 'Bram Okafor', balance: 7_500_000 },
  { name: 'Chiyo Lark', balance: 8_200_000 },
  { name: 'Dev Marlowe', balance: 6_100_000 },
  { name: 'Elif Rowan', balance: 7_700_000 },
  { name: 'Femi Larsen', balance: 5_400_000 },
  { name: 'Greta Quill', balance: 8_800_000 },
  { name: 'Hugo Fenn', balance: 6_600_000 },
  { name: 'Ines Sparrow', balance: 9_300_000 },
  { name: 'Jun Alder', balance: 5_900_000 },
  { name: 'Kit Pennywhistle', balance: 140 },
  { name: 'Lena Moss', balance: 250_000, isStolen: true },
];

export interface Shop {
  readonly id: string;
  readonly name: string;
  readonly api: HoldfastClient;
}

export interface Town {
  readonly admin: HoldfastClient;
  readonly bankId: string;
  readonly shops: Readonly<Record<DemoShop, Shop>>;
  readonly residents: readonly Schemas['BankCard'][];
}

// Each step has a fixed idempotency key. A restart is thus given the same records again, secrets included, and can never
// mistake a user's store for its own.
const once = (step: string) => ({ idempotencyKey: `demo seed: ${step}` });

async function openAccount(admin: HoldfastClient, name: string, balance: number, bankId?: string) {
  const customer = await admin.post('/v1/bank/customers', { body: { name, bankId }, ...once(`customer ${name}`) });
  const body = { holder: name, currency: CURRENCY, balance, customerId: customer.id };
  return admin.post('/v1/bank/cards', { body, ...once(`card of ${name}`) });
}

/** A store at the default bank, for the user's first payment. Nothing else in the demo touches it. */
export async function seedWelcome(admin: HoldfastClient) {
  const store = await admin.post('/v1/stores', { body: { name: 'Your Shop', currency: CURRENCY }, ...once('welcome') });
  const gift = await admin
    .forStore(store.id)
    .post('/v1/gift-cards', { body: { amount: 2011, currency: CURRENCY }, ...once('welcome gift card') });
  const card = await openAccount(admin, 'Sam Sample', 1_000_000);
  return { storeKey: store.apiKey, giftCode: gift.code, cardToken: card.token, currency: CURRENCY };
}

/** The town has a bank of its own, so that breaking it stops nobody else's payments. */
export async function seedTown(admin: HoldfastClient): Promise<Town> {
  const { id: bankId } = await admin.post('/v1/bank/banks', { body: { name: 'Town Bank' }, ...once('bank') });

  const shops = {} as Record<DemoShop, Shop>;
  for (const shop of SHOPS) {
    const body = { ...SHOP_SETTINGS[shop], currency: CURRENCY, bankId };
    const { id, name } = await admin.post('/v1/stores', { body, ...once(shop) });
    shops[shop] = { id, name, api: admin.forStore(id) };
    const cards = { amount: 2500, currency: CURRENCY, count: 3, reference: 'opening day' };
    await shops[shop].api.post('/v1/gift-cards/bulk', { body: cards, ...once('gift cards') });
  }

  const residents = await Promise.all(
    RESIDENTS.map(async ({ name, balance, isStolen }) => {
      const card = await openAccount(admin, name, balance, bankId);
      if (isStolen)
        await admin.post('/v1/bank/cards/{id}/report', {
          path: card,
          body: { reason: 'stolen' },
          ...once(`theft ${name}`),
        });
      return card;
    }),
  );
  return { admin, bankId, shops, residents };
}
