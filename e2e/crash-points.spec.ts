import { verdictOn, Client, pidsOf, Workload, World } from '@holdfast/chaos';
import { SERVICES } from '@holdfast/contracts';
import { eventually, useStack } from '@holdfast/testing';

const stack = useStack({ own: true });

// Each service goes through its own points while the others go through theirs. Nothing else kills a process here, so a
// new process id shows that the armed point was reached.
test('every crash point is reached under the chaos workload, and no money is lost or doubled', async () => {
  const world = await World.create(stack, 1);
  const client = new Client(world, world.random('test'));
  const { store } = world.shops[0];
  const points = (await stack.admin.get('/v1/sandbox/crash-points')).body.data;
  expect(points.map(({ name }) => name)).toContain('gateway.after-bank-approval');

  await store.create('/v1/webhook-endpoints', { url: `${stack.url}/v1/nowhere`, events: ['gift_card.issued'] });
  const card = await store.bankCard(0);
  const asStore = stack.caller(stack.info().adminKey, { 'holdfast-store': store.id });
  const account = await asStore.create('/v1/accounts', {
    name: 'Card',
    currency: 'USD',
    source: { type: 'bank', cardId: card.id },
  });
  /** For what shoppers do not cause. */
  const nudges = {
    merchant: () => client.send(world.admin, 'PATCH', `/v1/stores/${store.id}`, { name: 'Renamed' }),
    reconcile: async () => {
      await client.send(world.admin, 'POST', '/v1/sandbox/card-transactions', {
        cardId: card.id,
        amount: 1,
        description: 'Tip',
      });
      await client.send(store, 'POST', `/v1/accounts/${account.id}/refresh`);
    },
  };

  const workload = new Workload(world, 16, 20);
  const reached: string[] = [];
  const crashAtEach = async (service: string) => {
    for (const { name: point } of points.filter((point) => point.service === service)) {
      const [pid] = pidsOf(stack, service);
      await client.send(world.admin, 'POST', '/v1/sandbox/crashes', { point });
      const hasCrashed = async () => {
        if (pidsOf(stack, service)[0] !== pid) return;
        await nudges[service]?.();
        throw new Error(`${point} was not reached`);
      };
      await eventually(hasCrashed, { timeoutMs: 180_000 });
      reached.push(point);
    }
  };
  await Promise.all(SERVICES.map(crashAtEach)).finally(() => workload.finish());

  expect(reached.sort()).toEqual(points.map(({ name }) => name).sort());
  expect(stack.output().match(/ended \(.*?\)/g)).toEqual(points.map(() => 'ended (SIGKILL)'));
  expect(await verdictOn(world)).toEqual([]);
  expect(world.outcomes.of('paid')).toBeGreaterThan(0);
}, 900_000);
