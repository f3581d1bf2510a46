import { launchChromium, signIn, type Stack } from '@holdfast/testing';
import type { Browser, BrowserContextOptions, Page } from 'playwright-core';

export interface VisitOptions extends BrowserContextOptions {
  /** The admin key by default; null stays signed out. */
  key?: string | null;
}

/**
 * One Chromium for the test file. Pages are closed after each test, which fails if one threw, broke its content security
 * policy or asked another origin for anything.
 */
export function useBrowser(stack: Stack) {
  let browser: Browser;
  const faults: string[] = [];

  beforeAll(async () => {
    browser = await launchChromium();
  });
  afterEach(async () => {
    await Promise.all(browser.contexts().map((context) => context.close()));
    expect(faults.splice(0)).toEqual([]);
  });
  afterAll(() => browser?.close());

  return {
    /** Opens a path of the web app in a fresh profile. */
    async visit(path: string, { key = stack.info().adminKey, ...options }: VisitOptions = {}): Promise<Page> {
      const context = await browser.newContext({
        baseURL: stack.url,
        viewport: { width: 1280, height: 720 },
        locale: 'en-US',
        timezoneId: 'UTC',
        ...options,
      });
      context.setDefaultTimeout(30_000);
      if (key !== null) await signIn(context, key);
      const page = await context.newPage();
      page.on('pageerror', (error) => faults.push(error.stack ?? error.message));
      page.on('console', (line) => /Content.Security.Policy/i.test(line.text()) && faults.push(line.text()));
      page.on('request', (request) => new URL(request.url()).origin === stack.url || faults.push(request.url()));
      await page.goto(path);
      return page;
    },
  };
}
