import { toMajorUnits } from '@holdfast/money';
import { eventually, useStack, type TestStore } from '@holdfast/testing';
import fc from 'fast-check';
import { canPay, ORIGIN, ShopModel, statusOf, sum, type ModelCard, type ModelTender } from './model/shop-model';

const stack = useStack();

const BANK_BALANCE = 20_011;

/** The numbers that a step may use. `which` picks among whatever exists by then. */
const dice = fc.record({
  which: fc.nat(50),
  other: fc.nat(50),
  amount: fc.integer({ min: 1, max: 4001 }),
  funding: fc.constantFrom('purchased', 'promotional', 'store_credit'),
  isSo: fc.boolean(),
});

interface Shop {
  store: TestStore;
  token: string;
  model: ShopModel;
}

const pick = <Item>(items: Item[], which: number): Item => items[items.length - 1 - (which % items.length)];

/** Checks that the request succeeds exactly when the model allows it, and gives the body if so. */
async function ask({ store }: Shop, path: string, body: unknown, isAllowed: boolean, refusal = 409) {
  const answer = await store.post(path, body, { headers: { prefer: 'wait=60' } });
  const outcome = [200, 201].includes(answer.status) ? 'done' : answer.status;
  expect({ path, body, outcome, answer }).toMatchObject({ outcome: isAllowed ? 'done' : refusal });
  return isAllowed ? answer.body : undefined;
}

function onCard(step: (card: ModelCard, act, shop: Shop, dice) => Promise<unknown>) {
  return (shop: Shop, dice) => {
    const card = pick(shop.model.cards, dice.which);
    const act = (action, body, isAllowed) => ask(shop, `/v1/gift-cards/${card.id}/${action}`, body, isAllowed);
    return step(card, act, shop, dice);
  };
}

async function checkOut(shop: Shop, { which, other, amount, isSo }, capture: string, price = 0) {
  const { model, store, token } = shop;
  const gifts = [...new Set([pick(model.cards, which), pick(model.cards, other)])].slice(0, (which + other) % 3 || 2);
  const cash = other % 4 === 0 ? Math.ceil(amount / 3) : 0;
  const hasCard = isSo || price > 0 || which % 2 === 0;
  const total = amount + price;

  let open = total - Math.max(cash, price);
  const tenders: ModelTender[] = gifts.map((from) => {
    const share = Math.min(open, from.available);
    open -= share;
    return { from, share, kept: 0 };
  });
  if (cash) tenders.push({ from: 'external', share: cash, kept: 0 });
  const rest = total - sum(tenders.map(({ share }) => share));
  if (hasCard) tenders.push({ from: 'card', share: rest, kept: 0 });

  const body = {
    amount: total,
    currency: store.currency,
    capture,
    issueGiftCards: price ? [{ amount: price }] : undefined,
    tenders: tenders.map(({ from }) => {
      if (from === 'card') return { type: 'card', token };
      return from === 'external'
        ? { type: from, method: 'cash', amount: cash }
        : { type: 'gift_card', code: from.code };
    }),
  };
  const isCovered = rest <= (hasCard ? model.bank.available : 0);
  const checkout = await ask(shop, '/v1/checkouts', body, gifts.every(canPay) && isCovered, 402);
  if (!checkout) return false;
  expect(checkout.tenders.map(({ amount }) => amount)).toEqual(tenders.map(({ share }) => share));
  const sale = model.authorize(checkout.id, total, tenders);
  if (capture === 'automatic') model.capture(sale, total);
  if (price) {
    sale.sold = { card: model.addCard(checkout.issuedGiftCards[0], 'purchased'), price };
    model.fund(sale.sold.card, price, 'sales');
  }
  return true;
}

/** Each step gives something truthy if it moved the store on. */
const STEPS = {
  async issue({ store, model }: Shop, { amount, funding }) {
    model.fund(model.addCard(await store.giftCard(amount, { funding }), funding), amount, ORIGIN[funding]);
    return true;
  },
  async import(shop: Shop, { amount, isSo: isTrial }) {
    const { store, model } = shop;
    const code = `00${model.cards.length}77`;
    const file = `code,balance\n${code},${toMajorUnits(amount, store.currency)}`;
    const { id } = await ask(shop, '/v1/gift-cards/imports?decimal=point', file, true);
    if (isTrial) return ask(shop, `/v1/gift-cards/imports/${id}/undo`, {}, true);
    const card = await store.create('/v1/gift-cards/lookup', { code });
    model.fund(model.addCard({ id: card.id, code }, 'purchased'), amount, 'opening_balances');
    return true;
  },
  load: onCard(async (card, act, { model }, { amount }) => {
    const done = await act('loads', { amount, funding: card.funding }, canPay(card));
    if (done) model.fund(card, amount, ORIGIN[card.funding]);
    return done;
  }),
  adjust: onCard(async (card, act, { model }, { amount: size, isSo }) => {
    const amount = isSo ? size : -size;
    const done = await act('adjustments', { amount, reason: 'Test' }, !card.successor && card.available + amount >= 0);
    if (done) model.fund(card, amount, 'gift_card_adjustments');
    return done;
  }),
  cashOut: onCard(async (card, act, { model }) => {
    const done = await act('cash-out', {}, canPay(card) && card.available > 0 && card.funding !== 'promotional');
    if (done) model.fund(card, -card.available, 'gift_card_clearing');
    return done;
  }),
  freeze: onCard(async (card, act) => {
    const done = await act(card.isFrozen ? 'unfreeze' : 'freeze', {}, !card.successor);
    if (done) card.isFrozen = !card.isFrozen;
    return done;
  }),
  replace: onCard(async (card, act, { model }) => {
    const done = await act('replace', {}, !card.successor);
    if (done) Object.assign(card, { successor: model.addCard(done, card.funding, card.available), available: 0 });
    return done;
  }),
  pay: (shop: Shop, dice) => checkOut(shop, dice, 'automatic'),
  sell: (shop: Shop, dice) => checkOut(shop, dice, 'automatic', 503 + 37 * dice.other),
  authorize: (shop: Shop, dice) => checkOut(shop, dice, 'manual'),
  async capture(shop: Shop, { which, amount, isSo: isWhole }) {
    const open = shop.model.sales.filter(({ status }) => status === 'authorized');
    const sale = pick(open.length > 0 ? open : shop.model.sales, which);
    if (!sale) return false;
    const wanted = isWhole ? sale.amount : (amount % (sale.amount + 1)) + 1;
    const isAllowed = sale.status === 'authorized' && wanted <= sale.amount;
    const done = await ask(shop, `/v1/checkouts/${sale.id}/capture`, { amount: wanted }, isAllowed);
    if (done) shop.model.capture(sale, wanted);
    return done;
  },
  async cancel(shop: Shop, { which }) {
    const sale = pick(
      shop.model.sales.filter(({ status }) => status === 'authorized'),
      which,
    );
    if (sale) shop.model.capture(sale, 0);
    return sale && ask(shop, `/v1/checkouts/${sale.id}/cancel`, {}, true);
  },
  async refund(shop: Shop, { which, amount, isSo: isRest }) {
    const sale = pick(
      shop.model.sales.filter(({ status }) => status === 'completed'),
      which,
    );
    if (!sale) return false;
    const wanted = (isRest && sum(sale.tenders.map(({ kept }) => kept))) || Math.ceil(amount / 2);
    return ask(shop, `/v1/checkouts/${sale.id}/refunds`, { amount: wanted }, shop.model.refund(sale, wanted));
  },
};

const names = [...Object.keys(STEPS), 'issue', 'pay', 'authorize', 'refund', 'refund'];
const story = fc.array(fc.tuple(fc.constantFrom(...names), dice), { maxLength: 60, size: 'max' });

async function expectBalances({ store, model }: Shop, bankCardId: string) {
  const [gifts, bank] = await Promise.all([
    store.get('/v1/gift-cards?limit=500'),
    stack.admin.get(`/v1/bank/cards/${bankCardId}`),
  ]);
  expect(
    Object.fromEntries(gifts.body.data.map((card) => [card.id, [card.status, card.available, card.held]])),
  ).toEqual(Object.fromEntries(model.cards.map((card) => [card.id, [statusOf(card), card.available, card.held]])));
  expect(bank.body).toMatchObject(model.bank);
}

async function expectBooks({ store, model }: Shop) {
  expect(sum(Object.values(model.ledger))).toBe(0);
  const { outstanding } = (await store.get('/v1/gift-cards/liability')).body;
  expect(outstanding).toBe(sum(model.cards.map(({ available, held }) => available + held)));
  await eventually(async () => {
    const { data } = (await store.get('/v1/ledger/balances')).body;
    const open = data.filter(({ balance }) => balance !== 0).map(({ account, balance }) => [account, balance]);
    expect(Object.fromEntries(open)).toEqual(model.ledger);
  });
}

// MODEL_SEED and MODEL_RUNS make a longer search.
const [seed, numRuns] = [Number(process.env.MODEL_SEED ?? 1), Number(process.env.MODEL_RUNS ?? 10)];

it(
  'conserves money over random stories of sales and gift cards, as a simple model does',
  async () => {
    const succeeded = new Set<string>();
    const property = fc.property(fc.constantFrom('USD', 'JPY', 'KWD'), story, async (currency, steps) => {
      const store = await stack.newStore({ currency });
      const { id, token } = await store.bankCard(BANK_BALANCE);
      const shop = { store, token, model: new ShopModel(BANK_BALANCE) };
      await STEPS.issue(shop, { amount: 2503, funding: 'purchased' });
      for (const [name, dice] of steps) {
        if (await STEPS[name](shop, dice)) succeeded.add(name);
        await expectBalances(shop, id);
      }
      await expectBooks(shop);
    });
    await fc.assert(property, { seed, numRuns, unbiased: true, endOnFailure: true });
    expect([...succeeded].sort()).toEqual(Object.keys(STEPS).sort());
  },
  numRuns * 15_000,
);
