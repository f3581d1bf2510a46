import { createClient } from '@holdfast/client';
import { SERVICES } from '@holdfast/contracts';
import { natsOptionsOf } from '@holdfast/messaging';
import { eventually, failedAuditChecks, keepBusy, useStack } from '@holdfast/testing';
import { connect } from 'nats';

const stack = useStack({ own: true, args: ['--replicas', '2', '--nats-nodes', '3'] });

/** Pays split checkouts through the SDK during `disturb`, and gives the calls' errors. The money must match what was paid. */
async function payThroughout(disturb: (morePaid: () => Promise<void>) => Promise<void>): Promise<unknown[]> {
  const store = await stack.newStore();
  const [gift, card] = await Promise.all([store.giftCard(10_000_000), store.bankCard(10_000_000)]);
  const holdfast = createClient({ url: stack.url, key: store.apiKey });
  const tenders = [
    { type: 'gift_card', code: gift.code, amount: 101 },
    { type: 'card', token: card.token },
  ];
  let paidCount = 0;
  const stop = keepBusy(4, async () => {
    const checkout = await holdfast.post('/v1/checkouts', { body: { amount: 408, currency: 'USD', tenders } });
    expect(checkout.paid).toBe(true);
    paidCount++;
  });
  const morePaid = () => {
    const before = paidCount;
    return eventually(() => expect(paidCount).toBeGreaterThan(before + 8), { timeoutMs: 60_000 });
  };
  let errors;
  try {
    await morePaid();
    await disturb(morePaid);
    await morePaid();
  } finally {
    errors = await stop();
  }

  expect(await failedAuditChecks(stack.admin)).toEqual([]);
  expect((await store.get(`/v1/gift-cards/${gift.id}`)).body.balance).toBe(10_000_000 - 101 * paidCount);
  expect((await stack.admin.get(`/v1/bank/cards/${card.id}`)).body.balance).toBe(10_000_000 - 307 * paidCount);
  return errors;
}

test('no SDK call fails during a rolling restart', async () => {
  const errors = await payThroughout(async () => {
    for (const replica of [0, 1]) {
      await Promise.all(SERVICES.map((name) => stack.kill(name, 'SIGTERM', replica)));
      await stack.ready();
    }
    await stack.kill('edge', 'SIGTERM');
  });
  expect(errors).toEqual([]);
}, 180_000);

test('payments go on while the NATS node that leads their stream is lost', async () => {
  const connection = await connect(natsOptionsOf(stack.info().natsUrl));
  const streams = await (await connection.jetstreamManager()).streams.list().next();
  await connection.close();
  const { config, cluster } = streams.find(({ config }) => /checkout/i.test(config.name))!;
  expect(config.num_replicas).toBe(3);
  const leader = Number(cluster!.leader!.at(-1)) - 1;

  const errors = await payThroughout(async (morePaid) => {
    // Frozen, it stays away and closes no connection, as a machine that lost power.
    await stack.kill('nats', 'SIGSTOP', leader);
    await morePaid();
    await stack.kill('nats', 'SIGKILL', leader);
  });
  // Until the cluster notices, the bank may be out of reach, and a payment on its way there is then declined.
  for (const error of errors) expect(error).toMatchObject({ code: 'bank_unavailable' });
}, 180_000);
