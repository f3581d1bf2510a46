import { createClient } from '@holdfast/client';
import { Terminal } from '@holdfast/terminal';
import { eventually } from '@holdfast/testing';
import { equal } from 'node:assert/strict';
import { join } from 'node:path';
import { inParallel, type FeatureBench } from '../feature-bench';

export default {
  usualSize: 200,
  async run({ stack, size, time }) {
    const store = await stack.newStore({ offline: { floorLimit: 2000, totalLimit: 1e9, maxAgeSeconds: 3600 } });
    const { id, token } = await store.bankCard(1e9);
    let isCut = false;
    const line: typeof fetch = (url, init) => (isCut ? Promise.reject(new Error('the line is cut')) : fetch(url, init));
    const client = createClient({ url: stack.url, key: store.apiKey, fetch: line });
    const terminal = await Terminal.open({ client, folder: join(stack.dataDir, 'till') });

    isCut = true;
    await time('sell offline', size, () =>
      inParallel(size, async () => equal((await terminal.sell({ amount: 1003, currency: 'USD', token })).paid, true)),
    );
    isCut = false;
    await time('play back, until the bank has posted', size, () =>
      eventually(async () => {
        equal((await terminal.sync()).queued, 0);
        equal((await stack.admin.get(`/v1/bank/cards/${id}`)).body.balance, 1e9 - 1003 * size);
      }),
    );
    await terminal.close();
  },
} satisfies FeatureBench;
