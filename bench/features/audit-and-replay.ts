import { failedAuditChecks } from '@holdfast/testing';
import { deepEqual, equal } from 'node:assert/strict';
import { inParallel, type FeatureBench } from '../feature-bench';

/** The size is in split checkouts, of which every tenth is refunded in part. */
export default {
  usualSize: 5000,
  async run({ stack, size, time }) {
    const store = await stack.newStore();
    const gifts = await inParallel(200, () => store.giftCard(1e10));
    const cards = await inParallel(200, () => store.bankCard(1e11));
    await inParallel(size, async (index) => {
      const tenders = [
        { type: 'gift_card', code: gifts[index % 200].code, amount: 1001 + (index % 997) },
        { type: 'card', token: cards[index % 199].token },
      ];
      const { id } = await store.create('/v1/checkouts', { amount: 5003 + index, currency: 'USD', tenders });
      if (index % 10 === 0) await store.create(`/v1/checkouts/${id}/refunds`, { amount: 3001 });
    });
    deepEqual(await failedAuditChecks(stack.admin, 600_000), []);

    const command = (...args: string[]) =>
      time(`holdfast ${args.join(' ')}`, size, async () => {
        const { status, stdout, stderr } = await stack.cli([...args, '--data-dir', stack.dataDir]);
        equal(status, 0, stdout + stderr);
      });
    await command('audit');
    await command('replay', '--check');
    await command('replay');
    deepEqual(await failedAuditChecks(stack.admin, 600_000), []);
  },
} satisfies FeatureBench;
