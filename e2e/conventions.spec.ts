import { createClient, HoldfastError } from '@holdfast/client';
import { eventually, useStack } from '@holdfast/testing';
import { cardTender, giftTender, order } from './balances';

const stack = useStack();
const lines = [{ description: 'Tea', quantity: 1, unitAmount: 351 }];
const cart = { currency: 'USD', lines };

async function operations() {
  const { paths } = (await stack.caller().get('/openapi.json')).body;
  return Object.entries(paths).flatMap(([path, item]) =>
    ['get', 'post', 'put', 'patch', 'delete']
      .filter((method) => item[method])
      .map((method) => ({ method: method.toUpperCase(), path: path.replace(/\{\w+\}/g, 'x'), ...item[method] })),
  );
}

describe('every route', () => {
  it('needs a key, and a role that its documentation names', async () => {
    const store = await stack.newStore();
    const viewer = stack.caller((await store.create(`/v1/stores/${store.id}/keys`, { role: 'viewer' })).apiKey);
    const guarded = (await operations()).filter((route) => !route['x-roles'].includes('public'));
    expect(guarded.length).toBeGreaterThan(60);
    for (const { method, path, 'x-roles': roles } of guarded) {
      expect([method, path, (await stack.caller('hf_key_wrong').request(method, path)).status]).toEqual([
        method,
        path,
        401,
      ]);
      if (roles.includes('viewer') || roles.includes('any')) continue;
      expect([method, path, (await viewer.request(method, path)).status]).toEqual([method, path, 403]);
    }
  });

  it('that changes something needs an Idempotency-Key', async () => {
    const admin = stack.caller(stack.info().adminKey, { 'holdfast-store': (await stack.newStore()).id });
    const exempt = /^\/v1\/(sandbox\/|gift-cards\/lookup|session|sign-in|stripe\/)/;
    for (const { method, path, 'x-roles': roles } of await operations()) {
      if (method === 'GET' || exempt.test(path) || roles.includes('public')) continue;
      const { body } = await admin.request(method, path, {}, { key: null });
      expect([method, path, body.code]).toEqual([method, path, 'idempotency_key_missing']);
    }
  });
});

describe('a key', () => {
  it('sees only its own store', async () => {
    const [ours, theirs] = await Promise.all([stack.newStore(), stack.newStore()]);
    const giftCard = await ours.giftCard(1003);
    const { id } = await ours.create('/v1/checkouts', order(7, [giftTender(giftCard)]));
    const reads = ['', '/timeline', '/refunds'].map((tail) => theirs.get(`/v1/checkouts/${id}${tail}`));
    const changes = [
      theirs.post(`/v1/checkouts/${id}/cancel`),
      theirs.post(`/v1/checkouts/${id}/refunds`, { amount: 1 }),
    ];
    expect((await Promise.all([...reads, ...changes])).map(({ status }) => status)).toEqual(Array(5).fill(404));
    expect((await theirs.get('/v1/checkouts')).body).toEqual({ data: [], nextCursor: null });
    expect((await theirs.post('/v1/checkouts', order(7, [giftTender(giftCard)]))).body.code).toBe(
      'gift_card_not_found',
    );
  });

  it('works at once, and stops once it is revoked', async () => {
    const store = await stack.newStore();
    const { id, apiKey } = await store.create(`/v1/stores/${store.id}/keys`, { role: 'till' });
    expect((await stack.caller(apiKey).post('/v1/carts', cart)).body.createdBy).toBe(id);
    await store.delete(`/v1/stores/${store.id}/keys/${id}`);
    await eventually(async () => expect((await stack.caller(apiKey).get('/v1/carts')).status).toBe(401));
  });
});

describe('an idempotency key', () => {
  it('replays the same request byte for byte, and refuses another', async () => {
    const [store, other] = await Promise.all([stack.newStore(), stack.newStore()]);
    const first = await store.post('/v1/carts', cart, { key: 'k' });
    const again = await store.post('/v1/carts', JSON.stringify({ lines, currency: 'USD' }, null, 2), { key: 'k' });
    expect([again.status, again.text, again.headers['idempotent-replayed']]).toEqual([201, first.text, 'true']);
    expect((await store.post('/v1/carts', { ...cart, lines: [] }, { key: 'k' })).body.code).toBe(
      'idempotency_key_reused',
    );
    expect((await other.post('/v1/carts', cart, { key: 'k' })).body.id).not.toBe(first.body.id);
  });

  it('is not used up by a refused request', async () => {
    const store = await stack.newStore();
    expect((await store.post('/v1/carts', { ...cart, currency: 'EUR' }, { key: 'k' })).body.code).toBe(
      'currency_mismatch',
    );
    expect((await store.post('/v1/carts', cart, { key: 'k' })).status).toBe(201);
  });
});

describe('bad input', () => {
  const card = cardTender({ token: 'tok_none' });
  const code = giftTender({ code: 'abcd-efgh' });
  let store;
  beforeAll(async () => (store = await stack.newStore()));
  afterAll(async () => expect((await store.get('/v1/checkouts')).body.data).toEqual([]));

  it.each([
    ['amount', order(10.5, [card])],
    ['amount', order('1003', [card])],
    ['amount', order(-1, [card])],
    ['amount', order(1e12, [card])],
    ['amount', order(undefined, [card])],
    ['currency', order(1, [card], { currency: 'XYZ' })],
    ['colour', order(1, [card], { colour: 'red' })],
    ['reference', order(1, [card], { reference: 'a\0b' })],
    ['reference', order(1, [card], { reference: 'r'.repeat(256) })],
    ['cartVersion', { cartId: 'cart_x', tenders: [card] }],
    ['tenders', order(1, [])],
    ['tenders', order(1, [card, card])],
    ['tenders', order(1, [{ type: 'external', method: 'cash', amount: 2 }])],
    ['tenders[0].token', order(1, [{ type: 'card' }])],
    ['tenders[0].token', order(1, [cardTender({ token: '4242 4242 4242 4242' })])],
    ['tenders[0].amount', order(1, [{ ...card, amount: 1 }])],
    ['tenders[1].code', order(1, [code, giftTender({ code: 'ABCD EFGH' })])],
    ['body', '{"amount":'],
    ['body', '['.repeat(200_000)],
  ])('is refused by naming %s', async (field, request) => {
    const { status, headers, body } = await store.post('/v1/checkouts', request);
    expect([status, body.code, body.errors[0].field]).toEqual([400, 'invalid_request', field]);
    expect(headers['content-type']).toMatch(/^application\/problem\+json/);
  });

  it('is refused past 1 MB, on an unknown route, and with the wrong method', async () => {
    expect((await store.post('/v1/checkouts', order(1, [card], { reference: 'r'.repeat(3 << 20) }))).status).toBe(413);
    expect((await store.get('/v1/nothing')).body.code).toBe('not_found');
    expect((await store.delete('/v1/checkouts')).headers.allow).toBe('GET, POST');
    for (const query of ['limit=501', 'cursor=%00', 'colour=red'])
      expect((await store.get(`/v1/checkouts?${query}`)).status).toBe(400);
  });
});

describe('the SDK', () => {
  it('charges once when answers are lost, and walks over pages', async () => {
    const store = await stack.newStore();
    const card = await store.bankCard(9001);
    let calls = 0;
    const losing = async (url, init) => {
      const response = await fetch(url, init);
      return ++calls <= 2 ? Promise.reject(new TypeError('fetch failed')) : response;
    };
    const holdfast = createClient({ url: stack.url, key: store.apiKey, fetch: losing });
    const ids = [];
    for (const amount of [101, 103, 107])
      ids.unshift((await holdfast.post('/v1/checkouts', { body: order(amount, [cardTender(card)]) })).id);

    const listed = [];
    for await (const { id } of holdfast.list('/v1/checkouts', { query: { limit: 2 } })) listed.push(id);
    expect(listed).toEqual(ids);
    expect((await stack.admin.get(`/v1/bank/cards/${card.id}`)).body.balance).toBe(9001 - 311);
    const declined = await holdfast
      .post('/v1/checkouts', { body: order(9001, [cardTender(card)]) })
      .catch((error) => error);
    expect(declined).toBeInstanceOf(HoldfastError);
    expect([declined.code, declined.isOutcomeUnknown, declined.problem.checkout.paid]).toEqual([
      'insufficient_funds',
      false,
      false,
    ]);
  });
});

it('serves its reference at /docs from its own origin', async () => {
  const { text } = await stack.caller().get('/docs');
  const links = [...text.matchAll(/(?:src|href)="(\/[^"]+)"/g)].map(([, link]) => link);
  expect(await Promise.all(links.map(async (link) => (await stack.caller().get(link)).status))).toEqual([
    200, 200, 200,
  ]);
});
