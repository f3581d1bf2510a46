import { eventually, launchChromium, signIn } from '@holdfast/testing';
import { equal, ok } from 'node:assert/strict';
import { inParallel, type FeatureBench } from '../feature-bench';

const REPEATS = 20;
const PAGE = 'limit=25';

declare const document: { querySelector(selector: string): { innerText: string } | null };

/** Runs in the page, at each frame. A locator would look only every few hundred milliseconds. */
function isShown(text: string): boolean | undefined {
  return document.querySelector('main:not(:has(.loading))')?.innerText.toLowerCase().includes(text);
}

/** The back office's pages in a browser, and the requests behind them, over a store with `size` split checkouts. */
export default {
  usualSize: 2000,
  async run({ stack, size, time }) {
    const store = await stack.newStore();
    const gifts = await inParallel(50, () => store.giftCard(1e10));
    const cards = await inParallel(50, () => store.bankCard(1e11));
    const [oldest] = await inParallel(size, (index) =>
      store.create('/v1/checkouts', {
        amount: 5003 + index,
        currency: 'USD',
        reference: `order-${index}`,
        tenders: [
          { type: 'gift_card', code: gifts[index % 50].code, amount: 1001 },
          { type: 'card', token: cards[index % 47].token },
        ],
      }),
    );
    for (const service of ['gift-card', 'gateway'] as const)
      await eventually(async () => equal((await stack.sql(service, 'SELECT FROM outbox')).length, 0), {
        timeoutMs: 120_000,
      });

    const { nextCursor } = (await store.get(`/v1/checkouts?limit=${Math.min(size >> 1, 500)}`)).body;
    const pages = {
      'overview charts': '/v1/checkouts/summary?period=month',
      'newest checkouts': `/v1/checkouts?${PAGE}`,
      'an older page of checkouts': `/v1/checkouts?${PAGE}&cursor=${nextCursor}`,
      'search by reference': `/v1/checkouts?${PAGE}&reference=order-0`,
      'search by amount': `/v1/checkouts?${PAGE}&amount=5003`,
      'search by last four': `/v1/checkouts?${PAGE}&last4=${gifts[0].last4}`,
      "a checkout's timeline": `/v1/checkouts/${oldest.id}/timeline`,
      'card payments': `/v1/payments?${PAGE}`,
      "a gift card's activity": `/v1/gift-cards/${gifts[0].id}/activity?${PAGE}`,
      'ledger balances': '/v1/ledger/balances',
      "an account's entries": `/v1/ledger/entries?${PAGE}&account=sales`,
    };
    for (const [name, path] of Object.entries(pages)) {
      const fetchPage = async () => ok((await store.get(path)).body.data.length > 0, `${name} is empty`);
      await fetchPage();
      await time(name, REPEATS, () => inParallel(REPEATS, fetchPage, 1));
    }

    const browser = await launchChromium();
    try {
      const context = await browser.newContext({ baseURL: stack.url });
      await signIn(context, store.apiKey);
      const page = await context.newPage();
      const views = {
        'first visit, to checkouts': ['checkouts', `order-${size - 1}`],
        overview: ['', 'Approval rate'],
        checkouts: ['checkouts', `order-${size - 1}`],
        'a search': ['checkouts?amount=5003', 'order-0'],
        'a checkout': [`checkouts/${oldest.id}`, 'Checkout started'],
        'card payments': ['payments', 'Captured'],
        'gift cards': ['gift-cards', gifts[49].last4],
        'a gift card': [`gift-cards/${gifts[0].id}`, 'Redeemed'],
        ledger: ['ledger', 'Processor receivable'],
        entries: ['entries', 'Card captured'],
      };
      for (const [name, [path, text]] of Object.entries(views)) {
        await time(`in Chromium: ${name}`, 1, async () => {
          await page.goto(`/office/${store.id}/${path}`, { waitUntil: 'commit' });
          await page.waitForFunction(isShown, text.toLowerCase());
        });
      }
    } finally {
      await browser.close();
    }
  },
} satisfies FeatureBench;
