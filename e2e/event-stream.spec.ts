import { eventually, useStack } from '@holdfast/testing';

const stack = useStack();
const open: AbortController[] = [];
afterEach(() => open.splice(0).forEach((controller) => controller.abort()));

async function watch(apiKey: string, headers = {}) {
  const controller = new AbortController();
  open.push(controller);
  const response = await fetch(`${stack.url}/v1/events/stream`, {
    headers: { authorization: `Bearer ${apiKey}`, ...headers },
    signal: controller.signal,
  });
  const stream = {
    text: '',
    close: () => controller.abort(),
    sees: (part: string) => eventually(() => expect(stream.text).toContain(part)),
  };
  const ended = (async () => {
    for await (const chunk of response.body) stream.text += Buffer.from(chunk).toString();
  })().catch(() => undefined);
  await stream.sees('event: ready');
  return Object.assign(stream, { ended });
}

it("streams a store's events and no others, without secrets, and resumes", async () => {
  const [store, other] = [await stack.newStore(), await stack.newStore()];
  const [own, admin] = [await watch(store.apiKey), await watch(stack.info().adminKey)];
  await admin.sees('event: heartbeat');
  const foreign = await other.giftCard(1003);
  const first = await store.giftCard(2011);
  await Promise.all([own.sees(first.id), admin.sees(first.id), admin.sees(foreign.id)]);
  for (const hidden of [foreign.id, first.code, 'Hash', 'heartbeat']) expect(own.text).not.toContain(hidden);

  own.close();
  const missed = await store.giftCard(507);
  const resumed = await watch(store.apiKey, { 'last-event-id': own.text.match(/(?<=^id: ).*/gm).at(-1) });
  await resumed.sees(missed.id);
  const idsIn = ({ text }) => text.match(/(?<=^id: ).*(?=\ndata)/gm);
  expect(idsIn(own).filter((id) => idsIn(resumed).includes(id))).toEqual([]);
  await (await watch(store.apiKey, { 'last-event-id': 'unknown-7' })).sees('event: reset');
});

it('needs a key of that store, and ends when the key is revoked', async () => {
  const [store, other] = [await stack.newStore(), await stack.newStore()];
  expect((await stack.caller().get('/v1/events/stream')).status).toBe(401);
  expect((await store.get(`/v1/events/stream?storeId=${other.id}`)).status).toBe(404);

  const key = await store.create(`/v1/stores/${store.id}/keys`, { role: 'viewer' });
  const stream = await watch(key.apiKey);
  await store.delete(`/v1/stores/${store.id}/keys/${key.id}`);
  await stream.ended;
});
