import { eventually, useStack } from '@holdfast/testing';
import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import { text } from 'node:stream/consumers';
import { Webhook } from 'standardwebhooks';

const stack = useStack();
const servers: Server[] = [];
afterAll(() => servers.forEach((server) => server.close().closeAllConnections()));

/** `statusOf` gets the count of requests so far; undefined never answers. */
async function addEndpoint(store, statusOf: (count: number) => number | undefined = () => 204, settings = {}) {
  const received = [];
  const server = createServer(async (request, response) => {
    const status = statusOf(received.push({ headers: request.headers, body: await text(request) }));
    if (status) response.writeHead(status).end();
  });
  servers.push(server);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as { port: number }).port}/hook`;
  const endpoint = await store.create('/v1/webhook-endpoints', { url, ...settings });
  return { ...endpoint, received, gets: (count: number) => eventually(() => expect(received).toHaveLength(count)) };
}

const verified = (secret: string, { body, headers }) => new Webhook(secret).verify(body, headers);
const sell = (store) =>
  store.create('/v1/checkouts', {
    amount: 1003,
    currency: 'USD',
    tenders: [{ type: 'external', method: 'cash', amount: 1003 }],
  });

it('signs a checkout, retries it under one id, logs each attempt and sends it again on request', async () => {
  const store = await stack.newStore();
  const endpoint = await addEndpoint(store, (count) => (count === 1 ? 500 : 200), { events: ['checkout.completed'] });
  const checkout = await sell(store);
  await endpoint.gets(2);
  const delivery = await eventually(async () => {
    const { data } = (await store.get(`/v1/webhook-deliveries?resourceId=${checkout.id}&status=succeeded`)).body;
    expect(data).toMatchObject([{ attempts: [{ responseStatus: 500 }, { responseStatus: 200 }] }]);
    return data[0];
  });
  await store.create(`/v1/webhook-deliveries/${delivery.id}/redeliver`);
  await endpoint.gets(3);

  for (const request of endpoint.received) {
    expect(verified(endpoint.secret, request)).toMatchObject({
      type: 'checkout.completed',
      data: { id: checkout.id, amount: 1003 },
    });
    expect([request.headers['webhook-id'], request.body]).toEqual([delivery.webhookId, endpoint.received[0].body]);
  }
  const other = await stack.newStore();
  for (const path of [`/v1/webhook-deliveries/${delivery.id}`, `/v1/webhook-endpoints/${endpoint.id}`])
    expect((await other.get(path)).status).toBe(404);
  expect((await other.post(`/v1/webhook-deliveries/${delivery.id}/redeliver`)).status).toBe(404);
});

it('signs with both secrets after a rotation, and stores neither in the clear', async () => {
  const store = await stack.newStore();
  const endpoint = await addEndpoint(store);
  const path = `/v1/webhook-endpoints/${endpoint.id}`;
  const second = await store.create(`${path}/rotate-secret`);
  await store.create(`${path}/ping`);
  await endpoint.gets(1);
  for (const { secret } of [endpoint, second])
    expect(verified(secret, endpoint.received[0])).toMatchObject({ type: 'ping' });

  const third = await store.create(`${path}/rotate-secret`, { overlapSeconds: 0 });
  await store.create(`${path}/ping`);
  await endpoint.gets(2);
  expect(verified(third.secret, endpoint.received[1])).toMatchObject({ type: 'ping' });
  expect(() => verified(second.secret, endpoint.received[1])).toThrow();

  const stored = await stack.sql('merchant', 'SELECT data::text FROM events UNION ALL SELECT body FROM idempotency');
  expect(JSON.stringify(stored) + (await store.get(path)).text + stack.logs('merchant')).not.toMatch(/whsec_/);
});

it('delivers to a healthy endpoint while another hangs', async () => {
  const store = await stack.newStore();
  const [hanging, healthy] = [await addEndpoint(store, () => undefined), await addEndpoint(store)];
  await Promise.all(Array.from({ length: 40 }, () => sell(store)));
  await healthy.gets(40);
  expect(new Set(healthy.received.map(({ headers }) => headers['webhook-id'])).size).toBe(40);
  const { data } = (await store.get(`/v1/webhook-deliveries?endpointId=${hanging.id}`)).body;
  const timedOut = data.reduce((sum, { attemptCount }) => sum + attemptCount, 0);
  expect(hanging.received.length).toBeLessThanOrEqual(16 + timedOut);
  expect((await store.delete(`/v1/webhook-endpoints/${hanging.id}`)).status).toBe(204);
});

it.each(['ftp://127.0.0.1/', 'http://user:password@127.0.0.1/', '127.0.0.1/hook', 'http://'])(
  'refuses the URL %s',
  async (url) => {
    const { body } = await (await stack.newStore()).post('/v1/webhook-endpoints', { url });
    expect(body).toMatchObject({ status: 400, errors: [{ field: 'url' }] });
  },
);
