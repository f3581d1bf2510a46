import { fromStripeAmount, type FeedPage, type FeedRow, type FeedWindow } from '@holdfast/contracts';
import type Stripe from 'stripe';
import { PAYMENT_TAG, REFUND_TAG } from './payment-intents';

/** A transaction can be listed some time after its `created`, so each poll reads back over the end of the last. */
const OVERLAP_SECONDS = 3600;

const KINDS: Readonly<Record<string, FeedRow['kind']>> = {
  charge: 'capture',
  refund: 'refund',
  refund_failure: 'refund',
  dispute: 'dispute',
  dispute_reversal: 'dispute',
  payout: 'payout',
  payout_reversal: 'payout',
  fee: 'fee',
  network_cost: 'fee',
  tax: 'fee',
};

/** One page of an account's balance transactions, newest first. The cursor also keeps when the listing began. */
export async function balanceFeed(stripe: Stripe, window: FeedWindow, currency: string): Promise<FeedPage> {
  const { from, to, since, cursor } = window;
  const [begunAt = String(Math.floor(Date.now() / 1000)), lastId] = cursor?.split(' ') ?? [];
  const { data, has_more } = await stripe.balanceTransactions.list({
    currency: currency.toLowerCase(),
    created: {
      gte: Math.max(0, Date.parse(from) / 1000, Number(since) || 0),
      lt: Date.parse(to) / 1000 + 86_400,
    },
    expand: ['data.source'],
    limit: 100,
    starting_after: lastId,
  });
  const rows = data.flatMap((transaction) => rowsOf(transaction, currency));
  if (has_more) return { rows, nextCursor: `${begunAt} ${data.at(-1)!.id}` };
  return { rows, nextCursor: null, checkpoint: String(Number(begunAt) - OVERLAP_SECONDS) };
}

/** The gross amount, and its fee as a row of its own. */
function rowsOf(transaction: Stripe.BalanceTransaction, currency: string): FeedRow[] {
  const { id, amount, fee, created, description, reporting_category: category } = transaction;
  const shared = { currency, date: new Date(created * 1000).toISOString().slice(0, 10), pending: false };
  const gross = {
    id,
    amount: fromStripeAmount(amount, currency),
    description: description ?? `Stripe ${category}`,
    kind: KINDS[category],
    reference: referenceOf(transaction),
  };
  const charged = {
    id: `${id}:fee`,
    amount: fromStripeAmount(-fee, currency),
    description: 'Stripe fee',
    kind: 'fee',
  } as const;
  return [gross, charged].filter((row) => row.amount !== 0).map((row) => ({ ...shared, ...row }));
}

/** Our id where the charge or refund is ours, and otherwise Stripe's, which matches nothing and so becomes a break. */
function referenceOf({ source }: Stripe.BalanceTransaction): string | undefined {
  if (typeof source === 'string' || !source) return source ?? undefined;
  if (source.object === 'charge') return source.metadata[PAYMENT_TAG] ?? source.id;
  return (source.object === 'refund' ? source.metadata?.[REFUND_TAG] : undefined) ?? source.id;
}
