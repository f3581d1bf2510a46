import { deepEqual, equal } from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { FeatureBench } from '../feature-bench';

export default {
  usualSize: 10_000,
  async run({ stack, size, time, note }) {
    const store = await stack.newStore();
    const amounts = Array.from({ length: size }, (_, index) => 100 + (index % 49_999));
    const rows = amounts.map((amount, index) => {
      const balance = `${Math.floor(amount / 100)}.${String(amount % 100).padStart(2, '0')}`;
      return `0060${String(index).padStart(12, '0')},$${balance},Active,${1000 + (index % 9000)}`;
    });
    const file = join(stack.dataDir, 'cards.csv');
    writeFileSync(file, ['Card Number,Balance,Status,PIN', ...rows].join('\r\n'));
    const total = amounts.reduce((sum, amount) => sum + amount, 0);
    const importing =
      (expected: number[], ...args: string[]) =>
      async () => {
        const { stdout, stderr } = await stack.cli([
          'gift-cards',
          'import',
          file,
          '--store',
          store.id,
          '--json',
          ...args,
        ]);
        const report = JSON.parse(stdout || JSON.stringify(stderr)) as Record<string, number>;
        deepEqual([report.count, report.total, report.skipped], expected, stderr);
      };

    await time('dry run, by CLI', size, importing([size, total, 0], '--dry-run'));
    const { code } = await store.giftCard(1e9);
    const waitsMs: number[] = [];
    let isImporting = true;
    const shop = async () => {
      for (; isImporting; await sleep(50)) {
        const startedAtMs = performance.now();
        const order = { amount: 101, currency: 'USD', tenders: [{ type: 'gift_card', code }] };
        equal((await store.create('/v1/checkouts', order)).paid, true);
        waitsMs.push(Math.round(performance.now() - startedAtMs));
      }
    };
    const imported = time('import, by CLI', size, importing([size, total, 0])).finally(() => (isImporting = false));
    await Promise.all([imported, shop()]);
    waitsMs.sort((a, b) => a - b);
    note(
      `${waitsMs.length} checkouts meanwhile: median ${waitsMs[waitsMs.length >> 1]} ms, slowest ${waitsMs.at(-1)} ms`,
    );
    await time('import again, all skipped', size, importing([0, 0, size]));
  },
} satisfies FeatureBench;
