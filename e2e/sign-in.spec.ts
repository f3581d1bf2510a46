import { eventually, useStack } from '@holdfast/testing';

const stack = useStack();
const PAGE = { 'x-requested-with': 'test' };

const signIn = (body: object, headers = {}) =>
  stack.caller(undefined, PAGE).post('/v1/sessions', body, { key: null, headers });
const browserOf = ({ headers }, more: object = PAGE) =>
  stack.caller(undefined, { cookie: headers['set-cookie'].split(';')[0], ...more });
const signedOut = (browser) => eventually(async () => expect((await browser.get('/v1/session')).status).toBe(401));

it('exchanges a key for a cookie that scripts cannot read, until signing out', async () => {
  const store = await stack.newStore({ name: 'Harbour Books' });
  const { apiKey } = await store.create(`/v1/stores/${store.id}/keys`, { role: 'viewer', name: 'Finance' });
  const answer = await signIn({ key: apiKey }, { origin: 'https://pay.shop.test' });
  expect(answer.headers['set-cookie']).toMatch(/; HttpOnly; SameSite=Strict; Secure$/);
  expect(answer.headers['set-cookie'] + answer.text).not.toContain(apiKey);

  const browser = browserOf(answer);
  const session = { keyName: 'Finance', role: 'viewer', may: ['read', 'books'], store: { name: 'Harbour Books' } };
  expect((await browser.get('/v1/session')).body).toMatchObject(session);
  expect((await browser.post(`/v1/stores/${store.id}/keys`, { role: 'owner' })).status).toBe(403);
  expect((await browser.delete('/v1/session')).status).toBe(204);
  await signedOut(browser);
});

it('names the cause of a failed sign-in', async () => {
  expect((await signIn({ key: 'hf_key_wrong' })).body).toMatchObject({
    status: 401,
    detail: 'This key is unknown or revoked.',
  });
  expect((await signIn({})).body.code).toBe('invalid_request');
});

it("refuses what another origin's page could send", async () => {
  const store = await stack.newStore();
  expect((await stack.caller().post('/v1/sessions', { key: store.apiKey })).status).toBe(403);
  const form = browserOf(await signIn({ key: store.apiKey }), {});
  expect((await form.post(`/v1/stores/${store.id}/keys`, { role: 'till' })).status).toBe(403);
});

it('ends a session when its key is revoked or its time is up', async () => {
  const store = await stack.newStore();
  const key = await store.create(`/v1/stores/${store.id}/keys`, { role: 'support' });
  const [revoked, expired] = [
    browserOf(await signIn({ key: key.apiKey })),
    browserOf(await signIn({ key: store.apiKey })),
  ];
  await store.delete(`/v1/stores/${store.id}/keys/${key.id}`);
  await signedOut(revoked);
  await stack.sql(
    'merchant',
    'UPDATE passes SET expires_at = now() WHERE key_hash IN (SELECT key_hash FROM keys WHERE store_id = $1)',
    [store.id],
  );
  await signedOut(expired);
});

it('lets a sign-in link be used once, and keeps its token out of logs and tables', async () => {
  const linkToken = (await stack.admin.create('/v1/sign-in-links')).path.replace('/sign-in#', '');
  expect((await stack.caller(undefined, { cookie: `holdfast_session=${linkToken}` }).get('/v1/session')).status).toBe(
    401,
  );
  expect(JSON.stringify(await stack.sql('merchant', 'SELECT * FROM passes'))).not.toContain(linkToken);

  const answers = await Promise.all([1, 2, 3, 4].map(() => signIn({ linkToken })));
  expect(answers.map(({ status }) => status).sort()).toEqual([201, 401, 401, 401]);
  const browser = browserOf(answers.find(({ status }) => status === 201));
  expect((await browser.get('/v1/session')).body.role).toBe('admin');
  expect((await browser.post('/v1/sign-in-links')).status).toBe(403);
  expect(stack.logs()).not.toContain(linkToken);
});
