import { openCheckouts, copyNatsStore, wipeNats } from '@holdfast/chaos';
import type { FeatureBench } from '../feature-bench';

export default {
  usualSize: 40,
  async run({ stack, size, time, note }) {
    const after = async (fault: string, strike: () => unknown) => {
      await stack.ready();
      const finished = await openCheckouts(stack, size);
      const paid = await time(`finish open checkouts after ${fault}, restart included`, size, async () => {
        await strike();
        return finished();
      });
      // A fault that keeps the bank out of reach for long enough declines the payments that had not got there.
      if (paid < size) note(`${size - paid} of them were declined, and not charged`);
    };
    for (const name of ['checkout', 'gift-card', 'gateway', 'bank', 'postgres', 'nats'])
      await after(`a kill of ${name}`, () => stack.kill(name));
    await after('a wipe of NATS', () => wipeNats(stack));
    await after('a rollback of NATS', copyNatsStore(stack));
  },
} satisfies FeatureBench;
