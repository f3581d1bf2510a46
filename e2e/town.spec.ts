import { Caller, eventually, useStack } from '@holdfast/testing';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from 'playwright-core';
import { useBrowser } from './browser';

const stack = useStack({
  own: true,
  args: ['--demo'],
  env: {
    HOLDFAST_DEMO_PAUSE_MS: '100',
    HOLDFAST_BANK_TIMEOUT_MS: '800',
    HOLDFAST_JAEGER_URL: 'http://127.0.0.1:16686',
  },
});

const demoAt = (key?: string) => new Caller(stack.info().processes.find(({ name }) => name === 'demo').url, key);
const welcome = async () => (await demoAt(stack.info().adminKey).get('/welcome')).body;
const list = async (path: string) => (await stack.admin.get(`${path}?limit=500`)).body.data;

async function payAsWelcomed() {
  const { storeKey, giftCode, cardToken, currency } = await welcome();
  const tenders = [
    { type: 'gift_card', code: giftCode },
    { type: 'card', token: cardToken },
  ];
  return stack.caller(storeKey).create('/v1/checkouts', { amount: 5037, currency, tenders });
}

describe('the demo', () => {
  test('gives a first payment that splits, and seeds nothing twice when it restarts', async () => {
    const seeded = () => Promise.all([welcome(), ...['/v1/stores', '/v1/bank/banks', '/v1/bank/cards'].map(list)]);
    expect((await payAsWelcomed()).tenders.map(({ amount }) => amount)).toEqual([2011, 3026]);
    const before = await seeded();
    await stack.kill('demo');
    expect(await eventually(seeded)).toEqual(before);
  });

  test('keeps its shops away from the default bank', async () => {
    const { shops, bankId } = (await stack.admin.get('/v1/demo/town')).body;
    const stores = (await list('/v1/stores')).filter((store) => store.bankId === bankId);
    expect(bankId).not.toBe('bnk_default');
    expect(stores.map(({ id }) => id).sort()).toEqual(Object.values(shops).sort());
  });

  test('is for the admin only, and names what is wrong with a request', async () => {
    const { storeKey } = await welcome();
    const path = '/v1/demo/scenarios/crash';
    expect((await stack.caller(storeKey).post('/v1/demo/watchers')).status).toBe(403);
    expect((await stack.caller().post(path)).status).toBe(401);
    expect((await demoAt().get('/welcome')).status).toBe(401);
    expect((await stack.admin.post('/v1/demo/scenarios/flood')).body.code).toBe('not_found');
    expect((await stack.admin.post(path, { point: 'nowhere' })).body.detail).toMatch(/^point must be one of/);
    expect((await stack.admin.post(path, '{')).body.code).toBe('invalid_request');

    const signIn = await stack
      .caller()
      .post('/v1/sessions', { key: stack.info().adminKey }, { headers: { 'x-requested-with': 'test' } });
    const cookie = signIn.headers['set-cookie'].split(';')[0];
    expect((await stack.caller(undefined, { cookie }).post('/v1/demo/watchers')).status).toBe(403);
  });

  test('offers only crash points that exist', async () => {
    const { points } = (await stack.admin.get('/v1/demo/town')).body.scenarios.find(({ name }) => name === 'crash');
    const known = (await stack.admin.get('/v1/sandbox/crash-points')).body.data.map(({ name }) => name);
    expect(known).toEqual(expect.arrayContaining(points));
  });
});

describe('in a browser', () => {
  const browser = useBrowser(stack);

  async function openTown(options = {}): Promise<Page> {
    const page = await browser.visit('/', options);
    await page.getByText('Live', { exact: true }).waitFor();
    await page.locator('canvas').waitFor();
    return page;
  }

  /** How bright one pixel of the town's art is, from 0 to 255. */
  function brightnessAt(page: Page, x: number, y: number): Promise<number> {
    return page.locator('canvas').evaluate(
      (town: HTMLCanvasElement, at) => {
        const scale = town.width / 480;
        const { data } = town.getContext('2d').getImageData(at.x * scale, at.y * scale, 1, 1);
        return (data[0] + data[1] + data[2]) / 3;
      },
      { x, y },
    );
  }

  /** Runs a scenario by keyboard, and gives its story. */
  async function run(page: Page, title: string, meanwhile?: () => Promise<unknown>): Promise<string> {
    const scenario = page.getByRole('listitem').filter({ has: page.getByRole('heading', { name: title }) });
    await Promise.all([meanwhile?.(), scenario.getByRole('button').press('Enter')]);
    await scenario.getByText(/Every promise kept|Not as promised/).waitFor({ timeout: 60_000 });
    const story = await scenario.getByRole('log').innerText();
    expect(story).toContain('Every promise kept');
    return story;
  }

  const condition = (page: Page, text: string | RegExp) =>
    page.getByRole('status', { name: 'Conditions' }).getByText(text);

  async function inspect(page: Page): Promise<string> {
    await page.getByRole('link', { name: 'Inspect' }).last().click();
    await page.getByRole('heading', { name: 'From counter to bank and back' }).waitFor();
    return page.getByRole('main').innerText();
  }

  test('the one-time link signs in once, shoppers come, and C opens the back office', async () => {
    const { shops } = (await stack.admin.get('/v1/demo/town')).body;
    for (const id of Object.values(shops))
      expect((await stack.admin.get('/v1/checkouts', { headers: { 'holdfast-store': id } })).body.data).toEqual([]);

    const link = /http\S+#\S+/.exec(stack.output())[0];
    const page = await browser.visit(link, { key: null });
    await page
      .getByRole('link', { name: /Town (Bakery|Books|Flowers)/ })
      .first()
      .waitFor();
    await page.getByRole('status', { name: 'Audit' }).getByText('The books balance').waitFor();
    expect(page.url()).toBe(`${stack.url}/`);
    await page.keyboard.press('c');
    await page.waitForURL(/\/office/);
    await page.keyboard.press('c');
    await page.locator('canvas').waitFor();

    await page.getByRole('button', { name: 'Sign out' }).click();
    await page.getByLabel('API key').waitFor();
    await page.goto(link);
    expect(await page.getByRole('alert').innerText()).toMatch(/used already/);
  });

  test('the scenarios at the counter', async () => {
    const page = await openTown();
    expect(await run(page, 'Send it twice')).toContain('$10.11 left the gift card and $40.26 the bank card');
    expect(await run(page, 'Two checkouts, one gift card')).toContain('The card has $6.97 left');
    expect(await run(page, 'A declined card')).toContain('already has $20.01 to spend again');
    expect(await inspect(page)).toMatch(
      /\$20\.01 of gift value is held[^]*says no: insufficient funds[^]*is given back/,
    );
  });

  test('a bank outage refuses new payments, and leaves the welcome store alone', async () => {
    const page = await openTown();
    const story = await run(page, 'Bank outage', async () => {
      await page.getByText('The bank goes down').waitFor();
      expect((await payAsWelcomed()).paid).toBe(true);
    });
    expect(story).toContain('refused at once');
  });

  test('lost replies end in one charge, and the Inspector tells of the retries', async () => {
    const page = await openTown();
    expect(await run(page, 'Lost replies')).toContain('$27.37 the bank card');
    expect(await inspect(page)).toMatch(/attempts in .* with no answer[^]*the card was charged once/);
  });

  test('offline payments are played back', async () => {
    const page = await openTown();
    expect(await run(page, 'Offline playback')).toContain('The mailbag holds 4 debits, worth $32.91');
    expect(await inspect(page)).toContain('The debit was played back');
  });

  test('a crash at the chosen point is survived', async () => {
    const page = await openTown();
    await page.getByLabel('Crash point').selectOption('gift-card.after-commit');
    expect(await run(page, 'A crash mid-payment')).toMatch(/The gift-card service will kill itself[^]*is paid once/);
  });

  test('the storm, the mailbag and a dark building follow the system, and a reload shows the same', async () => {
    const { id: bankId } = await stack.admin.create('/v1/bank/banks', { name: 'Stormy Bank' });
    const store = await stack.newStore({ bankId, offline: { floorLimit: 500, totalLimit: 5000, maxAgeSeconds: 600 } });
    const { token } = await store.bankCard(100_000);
    const pay = (amount: number) =>
      store.post('/v1/payments', { amount, currency: 'USD', token }, { headers: { prefer: 'wait=0' } });
    const page = await openTown();
    const [sky, giftCardWall] = [() => brightnessAt(page, 408, 20), () => brightnessAt(page, 18, 100)];
    const seeTrouble = async () => {
      for (const text of ['Breaker open', '1 in the mailbag', 'The gift card service is down'])
        await condition(page, text).waitFor();
      await eventually(async () => expect(Math.max(await sky(), await giftCardWall())).toBeLessThan(130));
    };

    await stack.admin.put('/v1/sandbox/bank', { bankId, mode: 'down' });
    await stack.kill('gift-card', 'SIGSTOP');
    try {
      await Promise.all(Array.from({ length: 8 }, () => pay(1001)));
      await condition(page, 'Breaker open').waitFor();
      await pay(307);
      await seeTrouble();
      await page.reload();
      await seeTrouble();
    } finally {
      await stack.kill('gift-card', 'SIGCONT');
      await stack.admin.put('/v1/sandbox/bank', { bankId, mode: 'normal' });
    }
    await condition(page, /Breaker|mailbag/)
      .first()
      .waitFor({ state: 'detached' });
    await eventually(async () => expect(Math.min(await sky(), await giftCardWall())).toBeGreaterThan(180));
  });

  test('a feed that disagrees opens a break, and after all this the audit passes', async () => {
    const page = await openTown();
    expect(await run(page, 'A bank feed that disagrees')).toContain('charged $54.62, but the bank’s feed shows $45.62');
    expect((await stack.admin.get('/v1/audit')).body.checks.filter(({ ok }) => !ok)).toEqual([]);
  });

  test('with reduced motion the chimneys do not smoke, and a phone needs no sideways scrolling', async () => {
    const page = await openTown({ viewport: { width: 375, height: 667 } });
    const overChimney = () => brightnessAt(page, 66, 59);
    const shades = new Set();
    await eventually(async () => expect(shades.add(await overChimney()).size).toBeGreaterThan(2));

    await page.emulateMedia({ reducedMotion: 'reduce' });
    await page.reload();
    await page.getByText('Live', { exact: true }).waitFor();
    await eventually(async () => expect(await overChimney()).toBeGreaterThan(0));
    shades.clear();
    for (let look = 0; look < 15; look++, await sleep(100)) shades.add(await overChimney());
    expect(shades.size).toBe(1);
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(375);
  });

  test('the page says so when the audit fails, or the demo is away', async () => {
    const page = await openTown();
    const report = (await stack.admin.get('/v1/audit')).body;
    const checks = [{ name: 'no_orphaned_holds', ok: false, detail: '1 hold has no checkout.' }];
    await page.route('**/v1/audit*', (route) => route.fulfill({ json: { ...report, ok: false, checks } }));
    await page.route('**/v1/demo/town', (route) =>
      route.fulfill({ status: 503, json: { detail: 'The demo did not answer.' } }),
    );
    await page.reload();
    await page.getByText('The audit fails').click();
    await page.getByText('1 hold has no checkout.').waitFor();
    await page.getByText('The demo did not answer.').waitFor();
  });

  test('a store’s key signs in at a link to the Inspector, which shows its text as text and follows a refund', async () => {
    const name = '<img src=x onerror=alert(1)> & Sons';
    const store = await stack.newStore({ name, currency: 'KWD' });
    const { token } = await store.bankCard(9000);
    const { id } = await store.create('/v1/payments', { amount: 1234, currency: 'KWD', token });
    const page = await browser.visit(`/inspect/${store.id}/${id}`, { key: null });
    const signIn = (key: string) =>
      page
        .getByLabel('API key')
        .fill(key)
        .then(() => page.keyboard.press('Enter'));

    await signIn('hf_key_wrong');
    expect(await page.getByRole('alert').innerText()).toMatch(/unknown or revoked/);
    await signIn(store.apiKey);
    await page.getByRole('heading', { name: `KWD 1.234 at ${name}` }).waitFor();
    await page.getByRole('row', { name: 'processor receivable KWD 1.234' }).waitFor();
    const { traceId } = (await store.get(`/v1/payments/${id}/timeline`)).body.data[0];
    expect(await page.getByRole('link', { name: 'Open in Jaeger' }).getAttribute('href')).toBe(
      `http://127.0.0.1:16686/trace/${traceId}`,
    );

    await store.create(`/v1/payments/${id}/refunds`, { amount: 233 });
    await page.getByText('The bank pays KWD 0.233 back to the card.').waitFor();

    const { shops } = (await stack.admin.get('/v1/demo/town')).body;
    await page.goto(`/inspect/${shops.books}/${id}`);
    await page.getByText('There is no such payment').waitFor();
    const home = await page.goto('/');
    expect(home.headers()['content-security-policy']).toMatch(/^default-src 'none'; script-src 'self';/);
    await page.waitForURL(/\/office/);
  });
});
