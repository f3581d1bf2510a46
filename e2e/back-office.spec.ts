import { eventually, useStack } from '@holdfast/testing';
import type { Locator, Page } from 'playwright-core';
import { useBrowser } from './browser';

const stack = useStack();
const browser = useBrowser(stack);

const button = (within: Page | Locator, name: string) => within.getByRole('button', { name, exact: true });
const rowsOf = (page: Page, name: string) => page.getByRole('table', { name, exact: true }).locator('tbody tr');
const showsRows = (rows: Locator, ...texts: RegExp[]) =>
  eventually(async () => expect(await rows.allInnerTexts()).toEqual(texts.map((text) => expect.stringMatching(text))));
const csv = (text: string) => ({ name: 'file.csv', mimeType: 'text/csv', buffer: Buffer.from(text) });

async function openForm(page: Page, name: string, fields: Record<string, string> = {}): Promise<Locator> {
  await button(page, name).click();
  const dialog = page.getByRole('dialog');
  for (const [label, value] of Object.entries(fields)) await dialog.getByLabel(label).fill(value);
  return dialog;
}

async function staffOf(role: string, settings = {}) {
  const store = await stack.newStore(settings);
  const { apiKey: key } = await store.create(`/v1/stores/${store.id}/keys`, { role, name: 'Front desk' });
  const sell = (
    amount: number,
    reference: string,
    tenders: object[] = [{ type: 'external', method: 'cash', amount }],
  ) => store.create('/v1/checkouts', { amount, currency: store.currency, reference, tenders });
  return {
    store,
    sell,
    visit: (path: string, options = {}) => browser.visit(`/office/${store.id}${path}`, { key, ...options }),
  };
}

it('finds a split checkout and refunds it by keyboard alone, naming the key that did', async () => {
  const { store, sell, visit } = await staffOf('support');
  const [gift, card] = [await store.giftCard(2011), await store.bankCard(9000)];
  const { id } = await sell(5037, 'order-1042', [
    { type: 'gift_card', code: gift.code },
    { type: 'card', token: card.token },
  ]);
  await sell(700, 'order-1043');

  const page = await visit('/checkouts', { reducedMotion: 'reduce' });
  const tabTo = async (target: Locator) => {
    await target.waitFor();
    for (let tabs = 0; !(await target.evaluate((element) => element === document.activeElement)); tabs++) {
      expect(tabs).toBeLessThan(25);
      await page.keyboard.press('Tab');
    }
  };
  const enter = async (text: string) => (await page.keyboard.type(text), page.keyboard.press('Enter'));
  await tabTo(page.getByLabel('Amount'));
  await enter('50.37');
  await showsRows(rowsOf(page, 'Checkouts'), /order-1042[^]*\$50\.37/);
  expect(new URL(page.url()).search).toBe('?amount=5037');

  await tabTo(page.getByRole('link', { name: 'order-1042' }));
  await enter('');
  await tabTo(button(page, 'Refund'));
  await enter('');
  await page.getByRole('dialog').waitFor();
  await page.keyboard.press('Control+A');
  await enter('25,03');
  await page.getByText('$25.03 was refunded.').waitFor();
  await page.keyboard.press('Escape');

  await showsRows(rowsOf(page, 'Refunds'), /Succeeded[^]*Front desk[^]*\$25\.03/);
  await showsRows(rowsOf(page, 'Changes'), /Refund[^]*Front desk/, /Checkout[^]*First key/);
  expect((await store.get(`/v1/checkouts/${id}`)).body.tenders).toMatchObject([
    { amountRefunded: 2011 },
    { amountRefunded: 492 },
  ]);
});

it('refunds once when the answer is lost and the button is pressed again', async () => {
  const { store, sell, visit } = await staffOf('support');
  const { id } = await sell(5037, 'order-1');
  const page = await visit(`/checkouts/${id}`);
  const loseAnswer = async (route) => (await route.fetch(), route.fulfill({ status: 500, body: 'A proxy failed.' }));
  await page.route((url) => url.pathname.endsWith('/refunds') && !url.search, loseAnswer);
  const dialog = await openForm(page, 'Refund', { Amount: '10.01' });
  await button(dialog, 'Refund').click();
  await dialog.getByText('may or may not have happened').waitFor();
  await page.unrouteAll();
  await button(dialog, 'Refund').click();
  await dialog.getByText('$10.01 was refunded.').waitFor();
  expect((await store.get(`/v1/checkouts/${id}`)).body.amountRefunded).toBe(1001);
});

it('issues, finds, freezes and replaces a gift card on a phone, in yen', async () => {
  const { store, visit } = await staffOf('support', { currency: 'JPY' });
  const page = await visit('/gift-cards', { viewport: { width: 375, height: 700 } });
  let dialog = await openForm(page, 'Issue a gift card', { Amount: '1.007' });
  await button(dialog, 'Issue').click();
  expect(await dialog.getByLabel('Amount').evaluate((input: HTMLInputElement) => input.validationMessage)).toMatch(
    /such as 1250,/,
  );
  await dialog.getByLabel('Amount').fill('1007');
  await button(dialog, 'Issue').click();
  const code = await dialog.getByLabel('Gift card code').innerText();
  await button(dialog, 'Done').click();

  await button(await openForm(page, 'Find by code', { Code: code.toLowerCase() }), 'Find').click();
  await button(await openForm(page, 'Freeze', { Reason: 'Reported lost' }), 'Freeze').click();
  await button(page, 'Unfreeze').waitFor();
  expect((await store.create('/v1/gift-cards/lookup', { code })).status).toBe('frozen');

  dialog = await openForm(page, 'Replace');
  await button(dialog, 'Replace').click();
  await page.getByText('Replaced', { exact: true }).waitFor();
  expect(
    (await store.create('/v1/gift-cards/lookup', { code: await dialog.getByLabel('Gift card code').innerText() }))
      .balance,
  ).toBe(1007);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(375);
});

it('checks a file of gift cards before it imports them', async () => {
  const { store, visit } = await staffOf('support');
  const page = await visit('/imports');
  const dialog = await openForm(page, 'Import a file');
  const check = async (text: string) => (
    await dialog.locator('[type=file]').setInputFiles(csv(text)),
    button(dialog, 'Check').click()
  );
  await check('code,balance\nAAAA-1111-2222,10.03\nBBBB-1111-2222,lots\n');
  await dialog.getByText(/Line 3/).waitFor();
  await check('code,balance\nAAAA-1111-2222,10.03\nBBBB-1111-2222,20.11\n');
  await dialog.getByText('2 cards, $30.14').waitFor();
  expect((await store.get('/v1/gift-cards')).body.data).toEqual([]);
  await button(dialog, 'Import').click();
  await button(dialog, 'Done').click();
  await showsRows(rowsOf(page, 'Imports'), /2 cards[^]*Active[^]*Front desk/);
});

it('uploads a statement, with the hint that it asks for', async () => {
  const { store, visit } = await staffOf('support');
  const account = await store.create('/v1/accounts', {
    name: 'Current',
    currency: 'USD',
    source: { type: 'statements' },
  });
  const page = await visit(`/accounts/${account.id}`, { timezoneId: 'America/Los_Angeles' });
  const dialog = await openForm(page, 'Upload a statement');
  await dialog
    .locator('[type=file]')
    .setInputFiles(csv('Date,Description,Amount\n03/04/2026,<img src=x> Rent,-812.07\n'));
  await button(dialog, 'Upload').click();
  await dialog.getByRole('alert').waitFor();
  await dialog.getByLabel('Date order').selectOption('dmy');
  await button(dialog, 'Upload').click();
  await button(dialog, 'Done').click();
  await showsRows(rowsOf(page, 'Transactions'), /Apr 3, 2026\s+<img src=x> Rent\s+-\$812\.07/);
});

it('resolves a break with a correcting entry', async () => {
  const { store, sell, visit } = await staffOf('support');
  await sell(1003, 'order-1', [{ type: 'card', token: (await store.bankCard(9000)).token }]);
  await stack.admin.put('/v1/sandbox/feed', {
    storeId: store.id,
    rows: [{ reference: 'pay_stray', fault: 'extra', amount: 1207 }],
  });
  const page = await visit('');
  await eventually(
    async () => {
      await store.create(`/v1/accounts/${(await store.get('/v1/accounts')).body.data[0].id}/refresh`);
      expect((await store.get('/v1/breaks')).body.data).toHaveLength(1);
    },
    { intervalMs: 1000 },
  );
  await page.getByRole('link', { name: /1 open break/ }).click();
  await page.getByRole('link', { name: 'Missing in ledger' }).press('Enter');
  const dialog = await openForm(page, 'Resolve', { Note: 'Taken on the old terminal' });
  await dialog.getByLabel('Post a correcting entry').check();
  await button(dialog, 'Resolve').click();
  await page.getByRole('link', { name: 'Its ledger entry' }).click();
  await showsRows(rowsOf(page, 'Ledger entries'), /old terminal[^]*Front desk[^]*Processor receivable\s+\$12\.07 Dr/);
});

it('keeps lists and charts live, and pages by URL', async () => {
  const { sell, visit } = await staffOf('viewer', { name: '<b>Books</b> & more' });
  const page = await visit('');
  await page.getByRole('heading', { name: '<b>Books</b> & more' }).waitFor();
  await page.getByText('No checkouts yet').waitFor();
  await sell(1003, 'oldest');
  await Promise.all(Array.from({ length: 25 }, (_, index) => sell(101, `order-${index}`)));
  await page.getByRole('figure', { name: 'Volume' }).getByText('$35.28').waitFor();

  await page.getByRole('link', { name: 'See all' }).click();
  await button(page, 'Older').click();
  await showsRows(rowsOf(page, 'Checkouts'), /oldest/);
  await page.reload();
  await showsRows(rowsOf(page, 'Checkouts'), /oldest/);
});

it('offers a role only what it may do, until its key is revoked', async () => {
  const { store, sell, visit } = await staffOf('till');
  const page = await visit(`/checkouts/${(await sell(1003, 'order-1')).id}`);
  await page.getByRole('link', { name: 'Inspect' }).waitFor();
  expect(await button(page, 'Refund').count()).toBe(0);
  expect(await page.getByRole('link', { name: /^(Ledger|Keys|Stores)$/ }).count()).toBe(0);

  const owner = await visit('/keys', { key: store.apiKey });
  await button(rowsOf(owner, 'Keys').filter({ hasText: 'Front desk' }), 'Revoke').click();
  await button(owner.getByRole('dialog'), 'Revoke').click();
  await showsRows(rowsOf(owner, 'Keys'), /Revoked\s+by First key/, /Active/);
  await button(page, 'Sign in').waitFor();
});

it('shows loading, a failure and its recovery, and what is not there', async () => {
  const { visit } = await staffOf('viewer');
  const page = await visit('/checkouts/chk_none');
  await page.getByText('No such checkout.').waitFor();
  const held = [];
  await page.route('**/v1/gift-cards?*', (route) => void held.push(route));
  await page.getByRole('link', { name: 'Gift cards' }).click();
  await page.getByRole('status').getByText('Loading').waitFor();
  await eventually(async () => {
    await held.pop()?.fulfill({ status: 400, json: { status: 400, code: 'broken', detail: 'Out of order.' } });
    expect(await page.getByRole('alert').innerText({ timeout: 200 })).toContain('Out of order.');
  });
  await page.unrouteAll();
  await page.getByText('No gift cards yet').or(button(page, 'Try again')).click();
  await page.getByText('No gift cards yet').waitFor();
});

it('opens every view for the admin', async () => {
  const store = await stack.newStore();
  const page = await browser.visit(`/office/${store.id}`);
  const links = page.getByRole('navigation', { name: 'Back office' }).getByRole('link');
  await links.first().waitFor();
  expect(await links.count()).toBeGreaterThan(20);
  // The audit reads the whole shared system, and has tests of its own.
  for (const link of await links.filter({ hasNotText: 'Audit' }).all()) {
    await link.click();
    await page.getByRole('heading', { level: 1 }).waitFor();
    await page.locator('.loading').first().waitFor({ state: 'detached' });
    expect([page.url(), await page.getByRole('alert').allInnerTexts()]).toEqual([page.url(), []]);
  }
});
