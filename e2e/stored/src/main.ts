// Writes e2e/stored/NAME: a backup of a small system, and what its API answered. Run: node tools/run.mjs e2e/stored v3
// Once a release has written a format, its folder must never be made again: every later release has to open it.
import { failedAuditChecks, runCli, splitOrder, startStack, type Stack } from '@holdfast/testing';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';

const STATEMENT = 'Date,Description,Amount\n2027-01-04,Rent,-1200.50\n2027-01-05,Interest,3.07\n';

async function trade(stack: Stack) {
  const store = await stack.newStore({ name: 'Stored shop', timeZone: 'Europe/Berlin' });
  const pay = async (extra = {}) => store.create('/v1/checkouts', { ...(await splitOrder(store)).order, ...extra });

  const { order, giftCard } = await splitOrder(store);
  const first = await store.create('/v1/checkouts', order);
  await store.create(`/v1/checkouts/${first.id}/refunds`, { amount: 2503 });
  await store.create(`/v1/checkouts/${(await pay({ capture: 'manual' })).id}/capture`, { amount: 4001 });
  await store.create(`/v1/checkouts/${(await pay({ capture: 'manual' })).id}/cancel`);
  await pay({ issueGiftCards: [{ amount: 1003 }] });
  await store.post('/v1/checkouts', { ...(await splitOrder(store)).order, amount: 900_001 });
  const lines = [{ description: 'Lamp', quantity: 3, unitAmount: 1679 }];
  const cart = await store.create('/v1/carts', { currency: 'USD', lines });
  await pay({ amount: undefined, currency: undefined, cartId: cart.id, cartVersion: cart.version });
  await store.create('/v1/payments', { amount: 1177, currency: 'USD', token: (await store.bankCard(5000)).token });
  await store.create(`/v1/gift-cards/${(await store.giftCard(1507)).id}/freeze`, {});
  await store.create(`/v1/stores/${store.id}/keys`, { role: 'till' });
  const account = await store.create('/v1/accounts', { name: 'Bank', currency: 'USD', source: { type: 'statements' } });
  await store.create(`/v1/accounts/${account.id}/statements`, Buffer.from(STATEMENT));

  const failed = await failedAuditChecks(stack.admin);
  if (failed.length > 0) throw new Error(`The audit fails: ${JSON.stringify(failed)}`);
  const answers: Record<string, unknown> = {};
  // Only answers that time does not change: later payouts and fees will move the balances.
  const balances = `ledger/balances?asOf=${new Date().toISOString()}`;
  const lists = ['checkouts', 'refunds', 'carts', 'payments', 'gift-cards', balances];
  for (const path of [...lists, `accounts/${account.id}/transactions`].map((name) => `/v1/${name}`))
    answers[path] = { data: (await store.get(path)).body.data };
  return { apiKey: store.apiKey, giftCode: giftCard.code, checkoutId: first.id, answers };
}

async function main(name: string | undefined): Promise<void> {
  if (!name) throw new Error('Give the name of the new folder, such as v2.');
  const folder = join('e2e/stored', name);
  const stack = await startStack();
  try {
    const expected = await trade(stack);
    const { status, stderr } = await runCli(['backup', folder, '--data-dir', stack.dataDir]);
    if (status !== 0) throw new Error(stderr);
    writeFileSync(join(folder, 'expected.json'), `${JSON.stringify(expected, null, 2)}\n`);
  } finally {
    await stack.stop();
  }
}

void main(process.argv[2]);
