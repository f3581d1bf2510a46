import { openCheckouts, copyNatsStore, wipeNats } from '@holdfast/chaos';
import { equal } from 'node:assert/strict';
import type { FeatureBench } from '../feature-bench';

export default {
  usualSize: 40,
  async run({ stack, size, time }) {
    const after = async (fault: string, strike: () => unknown) => {
      await stack.ready();
      const finished = await openCheckouts(stack, size);
      await time(`finish open checkouts after ${fault}, restart included`, size, async () => {
        await strike();
        equal(await finished(), size);
      });
    };
    for (const name of ['checkout', 'gift-card', 'gateway', 'bank', 'postgres', 'nats'])
      await after(`a kill of ${name}`, () => stack.kill(name));
    await after('a wipe of NATS', () => wipeNats(stack));
    await after('a rollback of NATS', copyNatsStore(stack));
  },
} satisfies FeatureBench;
