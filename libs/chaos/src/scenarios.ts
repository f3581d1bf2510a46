import type { Schemas } from '@holdfast/client';
import { toMajorUnits } from '@holdfast/money';
import type { Answer } from '@holdfast/testing';
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Sale } from './record';
import type { Shopper } from './shopper';

export interface Scenario {
  readonly weight: number;
  /** How many checkouts it asks for. */
  readonly checkouts: number;
  readonly run: (shopper: Shopper) => Promise<unknown>;
}

/** 429 is a checkout that ended because a replaced card's old code was tried too often. */
const PAID_OR_NOT = [201, 402, 429];

async function pay(shopper: Shopper, order = shopper.order()): Promise<Sale> {
  return shopper.note(await shopper.post('/v1/checkouts', order, PAID_OR_NOT), order.amount);
}

async function soon<Result>({ random }: Shopper, act: () => Promise<Result>): Promise<Result> {
  await sleep(random.between(0, 60));
  return act();
}

/** Two refunds at once, which together may ask for more than was paid. */
async function refundTwice(shopper: Shopper, sale: Sale): Promise<void> {
  if (!sale.isPaid) return;
  const { random, world } = shopper;
  const paid = sale.kept.reduce((sum, { amount }) => sum + amount, 0);
  const refund = async (amount: number) => {
    const { status, body } = await shopper.post(`/v1/checkouts/${sale.id}/refunds`, { amount }, [201, 409]);
    world.outcomes.add(`refund ${status === 201 ? body.status : 'refused'}`);
    if (status !== 201 || body.status !== 'succeeded') return;
    const { tenders, fromIssuedGiftCards = 0 } = body as Schemas['CheckoutRefund'];
    for (const share of tenders) sale.kept[share.index]!.amount -= share.amount;
    if (sale.sold) sale.sold.amount -= fromIssuedGiftCards;
    const total = tenders.reduce((sum, share) => sum + share.amount, 0);
    world.check(total === amount, () => `A refund of ${amount} on ${sale.id} gave back ${total}.`);
  };
  await Promise.all([refund(random.between(1, paid)), refund(random.between(1, paid))]);
}

function noteCancel({ world }: Shopper, sale: Sale, { status, body }: Answer): void {
  world.outcomes.add(status === 200 ? 'cancel succeeded' : body.code);
  if (status !== 200) return;
  sale.isPaid = false;
  for (const tender of sale.kept) tender.amount = 0;
  if (sale.sold) sale.sold.amount = 0;
}

async function payAndCancel(shopper: Shopper, sale: Sale): Promise<void> {
  noteCancel(shopper, sale, await shopper.post(`/v1/checkouts/${sale.id}/cancel`, undefined, [200, 409]));
}

/** The cancellation may arrive before the checkout, during it or after it. */
async function cancelUnseen(shopper: Shopper): Promise<void> {
  const [order, key] = [shopper.order(), randomUUID()];
  const [answer, cancel] = await Promise.all([
    soon(shopper, () => shopper.post('/v1/checkouts', order, PAID_OR_NOT, key)),
    soon(shopper, () => shopper.post('/v1/checkouts/cancellations', { idempotencyKey: key }, [200, 409])),
  ]);
  noteCancel(shopper, shopper.note(answer, order.amount), cancel);
}

async function captureOrCancel(shopper: Shopper): Promise<void> {
  const { random, world } = shopper;
  const order = { ...shopper.order(), capture: 'manual' } as const;
  const opened = await shopper.post('/v1/checkouts', order, PAID_OR_NOT);
  if (opened.status !== 201) return void shopper.note(opened, order.amount);

  const path = `/v1/checkouts/${opened.body.id}`;
  const amount = random.chance(0.5) ? order.amount : random.between(1, order.amount);
  const capture = () => shopper.post(`${path}/capture`, { amount }, [200, 409]);
  const cancel = () => shopper.post(`${path}/cancel`, undefined, [200, 409]);
  const rivals = random.pick([[capture], [capture], [cancel], [capture, capture], [capture, cancel]]);
  const answers = await Promise.all(rivals.map((act) => soon(shopper, act)));
  const winners = answers.filter(({ status }) => status === 200);
  world.check(
    winners.length === 1,
    () => `${winners.length} requests won on ${path}: ${answers.map(({ text }) => text).join()}`,
  );
  const sale = shopper.note(winners[0] ?? opened, amount);
  if (random.chance(0.2)) await refundTwice(shopper, sale);
}

async function payOneReferenceTwice(shopper: Shopper): Promise<void> {
  const order = { ...shopper.order(), reference: shopper.name };
  const attempt = () => shopper.post('/v1/checkouts', order, [...PAID_OR_NOT, 409]);
  const answers = await Promise.all([attempt(), soon(shopper, attempt)]);
  const sales = answers.filter(({ status }) => status !== 409).map((answer) => shopper.note(answer, order.amount));
  shopper.world.check(sales.filter(({ isPaid }) => isPaid).length <= 1, () => `${shopper.name} was paid twice.`);
}

async function payCart(shopper: Shopper): Promise<void> {
  const { amount, currency, ...order } = shopper.order();
  const lines = [{ description: 'Lantern', quantity: 1, unitAmount: amount }];
  const { id: cartId, version: cartVersion } = (await shopper.post('/v1/carts', { currency, lines }, [201])).body;
  shopper.note(await shopper.post('/v1/checkouts', { ...order, cartId, cartVersion }, PAID_OR_NOT), amount);
}

/** Others spend the new card while its purchase is refunded or canceled. */
async function sellGiftCard(shopper: Shopper): Promise<void> {
  const { random } = shopper;
  const order = shopper.cardOrder();
  const amount = random.between(order.amount >> 1, order.amount);
  const answer = await shopper.post('/v1/checkouts', { ...order, issueGiftCards: [{ amount }] }, PAID_OR_NOT);
  const sale = shopper.note(answer, order.amount);
  if (!sale.isPaid) return;
  const [{ id, code }] = answer.body.issuedGiftCards;
  sale.sold = { id, amount };
  shopper.adopt({ ids: [id], code, funded: 0 });
  if (random.chance(0.5)) await soon(shopper, () => random.pick([refundTwice, payAndCancel])(shopper, sale));
}

/** A till gave up on its online attempt, which may have been sent or not, and plays the sale back. */
async function playBackTillSale(shopper: Shopper): Promise<void> {
  const { random, card, shop } = shopper;
  if (!shop.floorLimit) return void (await pay(shopper));
  const [order, attemptKey] = [shopper.cardOrder(shop.floorLimit), randomUUID()];
  const { amount, currency } = order;
  const sale = { attemptKey, amount, currency, token: card.token, approvedAt: new Date().toISOString() };
  const [attempt, played] = await Promise.all([
    random.chance(0.7)
      ? soon(shopper, () => shopper.post('/v1/checkouts', order, [201, 402, 409], attemptKey))
      : undefined,
    soon(shopper, () => shopper.post('/v1/offline/sales', sale, [201])),
  ]);
  if (attempt && attempt.status !== 409 && attempt.body.id !== played.body.id) {
    const { isPaid, id } = shopper.note(attempt, amount);
    shopper.world.check(!isPaid, () => `A till's sale was paid by both ${id} and ${played.body.id}.`);
  }
  const noted = shopper.note(played, amount);
  if (random.chance(0.4)) await random.pick([refundTwice, payAndCancel])(shopper, noted);
}

async function payDirectly(shopper: Shopper): Promise<void> {
  const { random, card } = shopper;
  const { amount, currency } = shopper.cardOrder();
  const capture = random.pick(['automatic', 'manual']);
  const opened = await shopper.post('/v1/payments', { amount, currency, token: card.token, capture }, [201, 402]);
  let payment: Schemas['Payment'] = opened.body.payment ?? opened.body;
  const path = `/v1/payments/${payment.id}`;
  if (payment.status === 'authorized')
    payment = (await shopper.post(`${path}/${random.pick(['capture', 'void'])}`, undefined, [200])).body;

  const isPaid = opened.status === 201 && payment.status !== 'voided';
  const tender = { type: 'card', paymentId: payment.id, amount: isPaid ? amount : 0 };
  shopper.noteSale(payment.id, isPaid, [tender]);
  if (!isPaid) return;
  const part = random.between(1, amount);
  const refund = await shopper.post(`${path}/refunds`, { amount: part }, [201, 409]);
  if (refund.body.status === 'succeeded') tender.amount -= part;
}

async function manageGiftCard(shopper: Shopper): Promise<void> {
  const { random } = shopper;
  const gift = shopper.gift();
  const amount = random.between(1, 5003);
  const act = async (action: string, body: object | undefined, change: number) => {
    const answer = await shopper.post(`/v1/gift-cards/${gift.ids.at(-1)}/${action}`, body, [200, 201, 409]);
    shopper.world.outcomes.add(answer.status === 409 ? 'gift card operation refused' : 'gift card operation');
    if (answer.status !== 409) gift.funded += change;
    return answer;
  };
  const issue = async () => {
    const funded = amount * 7;
    const { body } = await shopper.post(
      '/v1/gift-cards',
      { amount: funded, currency: shopper.shop.store.currency },
      [201],
    );
    shopper.adopt({ ids: [body.id], code: body.code, funded });
  };
  const replace = async () => {
    const { status, body } = await act('replace', undefined, 0);
    if (status !== 201) return;
    gift.ids.push(body.id);
    gift.code = body.code;
  };
  await random.pick([
    issue,
    replace,
    () => act('loads', { amount: amount * 7 }, amount * 7),
    () => act('adjustments', { amount: -amount, reason: 'A correction' }, -amount),
    () => act('cash-out', { amount }, -amount),
    () => act('freeze', undefined, 0).then(() => act('unfreeze', undefined, 0)),
  ])();
}

async function importGiftCard(shopper: Shopper): Promise<void> {
  const { client, random, shop, name } = shopper;
  // Below 1000, so that no dot can be taken for a thousands separator.
  const [code, funded] = [`old-${name}`, random.between(1, 999)];
  await shopper.post(
    '/v1/gift-cards/imports',
    `code,balance\n${code},${toMajorUnits(funded, shop.store.currency)}`,
    [201],
  );
  const { body } = await client.send(shop.store, 'POST', '/v1/gift-cards/lookup', { code, shopperId: name });
  shopper.adopt({ ids: [body.id], code, funded });
}

/** Reconcile reads the bank's feed while it changes, sometimes straight after a payout. */
async function pollSettlement({ world, client, random, shop }: Shopper): Promise<void> {
  if (random.chance(0.3)) await client.send(world.admin, 'POST', '/v1/sandbox/payouts', { storeId: shop.store.id });
  await client.refreshSettlement(shop.store);
}

export const SCENARIOS: readonly Scenario[] = [
  { weight: 40, checkouts: 1, run: (shopper) => pay(shopper) },
  { weight: 9, checkouts: 1, run: async (shopper) => refundTwice(shopper, await pay(shopper)) },
  { weight: 3, checkouts: 1, run: async (shopper) => payAndCancel(shopper, await pay(shopper)) },
  { weight: 7, checkouts: 1, run: cancelUnseen },
  { weight: 12, checkouts: 1, run: captureOrCancel },
  { weight: 3, checkouts: 1, run: payOneReferenceTwice },
  { weight: 2, checkouts: 1, run: payCart },
  { weight: 4, checkouts: 1, run: sellGiftCard },
  { weight: 12, checkouts: 1, run: playBackTillSale },
  { weight: 4, checkouts: 0, run: payDirectly },
  { weight: 8, checkouts: 0, run: manageGiftCard },
  { weight: 1, checkouts: 0, run: importGiftCard },
  { weight: 0.5, checkouts: 0, run: pollSettlement },
  { weight: 0.5, checkouts: 0, run: async (shopper) => shopper.card.isDoomed && shopper.reportCard() },
];
