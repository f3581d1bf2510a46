import { execFileSync } from 'node:child_process';
import type { Browser, BrowserContext } from 'playwright-core';

const ARGUMENTS = ['--disable-gpu', '--disable-software-rasterizer', '--disable-domain-reliability', '--no-pings'];

function findChromium(): string {
  try {
    return execFileSync('sh', ['-c', 'command -v chromium || command -v chromium-browser'], {
      encoding: 'utf8',
    }).trim();
  } catch {
    throw new Error('The browser tests need chromium on PATH. On Debian: apt-get install chromium');
  }
}

export async function launchChromium(): Promise<Browser> {
  // Most tests need no browser, and its driver is slow to load.
  const { chromium } = await import('playwright-core');
  return chromium.launch({ executablePath: findChromium(), args: ARGUMENTS });
}

export async function signIn(context: BrowserContext, key: string): Promise<void> {
  const answer = await context.request.post('/v1/sessions', { data: { key }, headers: { 'x-requested-with': 'test' } });
  if (!answer.ok()) throw new Error(`Signing in gave ${answer.status()}: ${await answer.text()}`);
}
