import { Caller, eventually, splitOrder, useStack, type TestStore } from '@holdfast/testing';
import { randomBytes } from 'node:crypto';

const stack = useStack({ own: true, args: ['--jaeger'], env: { OTEL_BSP_SCHEDULE_DELAY: '50', LOG_LEVEL: 'debug' } });
const ON_THE_WAY = ['bank', 'checkout', 'gateway', 'gift-card', 'reconcile'];
let store: TestStore;

const askJaeger = async (path: string) => (await new Caller(stack.info().jaegerUrl!, undefined).get(path)).body.data;

function spansOf({ spans, processes }) {
  return spans.map((span) => ({
    id: span.spanID,
    name: span.operationName,
    service: processes[span.processID].serviceName,
    parentId: span.references.find(({ refType }) => refType === 'CHILD_OF')?.spanID,
    tags: Object.fromEntries(span.tags.map(({ key, value }) => [key, value])),
  }));
}

function readTrace(traceId: string, check = (_spans) => {}) {
  return eventually(async () => {
    const spans = spansOf((await askJaeger(`/api/traces/${traceId}?raw=true`))[0]);
    expect([...new Set(spans.map(({ service }) => service))].sort()).toEqual(expect.arrayContaining(ON_THE_WAY));
    check(spans);
    return spans;
  });
}

function rootsOf(spans) {
  return spans.filter(({ parentId }) => !spans.some(({ id }) => id === parentId));
}

const isOneTree = (spans) => expect(rootsOf(spans).map(({ name }) => name)).toEqual(['POST /v1/checkouts']);

beforeAll(async () => {
  store = await stack.newStore();
});

test('a checkout is one trace, from the request to the bank and the ledger', async () => {
  const { traceId } = await store.create('/v1/checkouts', (await splitOrder(store)).order);
  const spans = await readTrace(traceId, isOneTree);
  const consumers = spans.filter(({ tags }) => tags['messaging.operation.type'] === 'process');
  expect(new Set(consumers.map(({ service }) => service)).size).toBeGreaterThanOrEqual(ON_THE_WAY.length);
  for (const consumer of consumers) {
    const destination = consumer.tags['messaging.destination.name'];
    expect(destination).toContain(consumer.service);
    expect(consumer.tags).toMatchObject({ 'messaging.system': 'nats' });
    expect(spans.find(({ id }) => id === consumer.parentId).tags).toMatchObject({
      'messaging.operation.type': 'send',
      'messaging.destination.name': destination,
    });
  }
});

test('checkouts that share commits keep a trace each, and no commit is a parent', async () => {
  const orders = await Promise.all(Array.from({ length: 12 }, () => splitOrder(store)));
  const checkouts = await Promise.all(orders.map(({ order }) => store.create('/v1/checkouts', order)));
  expect(new Set(checkouts.map(({ traceId }) => traceId)).size).toBe(12);
  for (const { traceId } of checkouts) {
    const spans = await readTrace(traceId, isOneTree);
    expect(spans.filter(({ name }) => name === 'commit')).toEqual([]);
  }
  const commits = await askJaeger('/api/traces?service=checkout&operation=commit');
  expect(commits.length).toBeGreaterThan(0);
  for (const { spans } of commits) expect(spans).toHaveLength(1);
});

test("a caller's trace is continued, and logs name it", async () => {
  const traceId = randomBytes(16).toString('hex');
  const headers = { traceparent: `00-${traceId}-00000000000000a1-01` };
  expect((await store.create('/v1/checkouts', (await splitOrder(store)).order, { headers })).traceId).toBe(traceId);
  await readTrace(traceId, isOneTree);
  const lines = stack.logs('checkout').trim().split('\n');
  expect(lines.map((line) => JSON.parse(line))).toContainEqual(expect.objectContaining({ traceId, status: 201 }));
});

test('it stays one trace when the gateway dies after the bank approved', async () => {
  const { order } = await splitOrder(store);
  const gatewayPid = () => stack.info().processes.find(({ name }) => name === 'gateway')!.pid;
  const before = gatewayPid();
  await stack.admin.post('/v1/sandbox/crashes', { point: 'gateway.after-bank-approval' });
  const { id, traceId } = await eventually(() => store.create('/v1/checkouts', order, { key: 'crash' }));
  expect(gatewayPid()).not.toBe(before);
  await readTrace(traceId, (spans) =>
    expect(spans.filter(({ service }) => service === 'bank').length).toBeGreaterThan(1),
  );
  const timeline = (await store.get(`/v1/checkouts/${id}/timeline`)).body.data;
  expect(new Set(timeline.map((event) => event.traceId))).toEqual(new Set([traceId]));
});

test('no span and no log holds a code, a token or a key', async () => {
  const { order, giftCard, bankCard } = await splitOrder(store);
  await store.post('/v1/gift-cards/lookup', { code: giftCard.code });
  await store.post('/v1/checkouts', { ...order, amount: -1 });
  await readTrace((await store.create('/v1/checkouts', order)).traceId, isOneTree);

  const services = await askJaeger('/api/services');
  const traces = await Promise.all(services.map((name) => askJaeger(`/api/traces?service=${name}&limit=2000`)));
  const everything = JSON.stringify(traces) + stack.logs();
  expect(everything).toContain('/v1/gift-cards/lookup');
  const { adminKey, natsUrl, databases } = stack.info();
  const passwords = [natsUrl, databases.checkout].map((url) => new URL(url).password);
  const secrets = [giftCard.code, giftCard.code.replaceAll('-', ''), bankCard.token, store.apiKey, adminKey];
  expect([...secrets, ...passwords].filter((secret) => everything.includes(secret))).toEqual([]);
});
