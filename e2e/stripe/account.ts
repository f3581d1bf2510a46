import { randomUUID } from 'node:crypto';
import type Stripe from 'stripe';

export type Params = Readonly<Record<string, string | undefined>>;

type Intent = Pick<
  Stripe.PaymentIntent,
  | 'id'
  | 'object'
  | 'amount'
  | 'amount_received'
  | 'currency'
  | 'status'
  | 'capture_method'
  | 'client_secret'
  | 'metadata'
  | 'payment_method'
  | 'last_payment_error'
>;
type Refund = Pick<
  Stripe.Refund,
  'id' | 'object' | 'amount' | 'currency' | 'status' | 'metadata' | 'payment_intent' | 'failure_reason'
>;
type Source =
  Refund | Pick<Stripe.Charge, 'id' | 'object' | 'metadata'> | Pick<Stripe.Dispute | Stripe.Payout, 'id' | 'object'>;
type Transaction = Pick<
  Stripe.BalanceTransaction,
  'id' | 'object' | 'amount' | 'fee' | 'currency' | 'created' | 'description' | 'reporting_category'
> & { source: Source | null };

export class StripeRefusal {
  constructor(
    readonly status: number,
    readonly error: Stripe.PaymentIntent.LastPaymentError,
  ) {}
}

/** Stripe's own test PaymentMethods. */
export const CARDS = {
  good: 'pm_card_visa',
  poor: 'pm_card_chargeDeclinedInsufficientFunds',
  challenged: 'pm_card_authenticationRequired',
  slowToRefund: 'pm_card_pendingRefund',
};

const FEE = 31;
const newId = (prefix: string) => `${prefix}_${randomUUID().replaceAll('-', '')}`;
const now = () => Math.floor(Date.now() / 1000);

function refuse(code: Stripe.PaymentIntent.LastPaymentError['code'], status = 400): never {
  throw new StripeRefusal(status, { type: 'invalid_request_error', code });
}

function metadataOf(params: Params): Stripe.Metadata {
  const tags = Object.entries(params).filter(([name]) => name.startsWith('metadata['));
  return Object.fromEntries(tags.map(([name, value]) => [name.slice('metadata['.length, -1), value!]));
}

function listOf<Item extends { id: string }>(url: string, oldestFirst: Item[], params: Params): Stripe.ApiList<Item> {
  const items = oldestFirst.toReversed();
  const start = items.findIndex(({ id }) => id === params.starting_after) + 1;
  const end = start + Number(params.limit ?? 10);
  return { object: 'list', url, data: items.slice(start, end), has_more: end < items.length };
}

/** One Stripe account: PaymentIntents, refunds and balance transactions, as far as Holdfast uses them. */
export class StripeAccount {
  readonly intents: Intent[] = [];
  readonly refunds: Refund[] = [];
  readonly transactions: Transaction[] = [];

  handle(line: string, params: Params): object {
    const [method, path] = line.split(' ') as [string, string];
    const [, , resource, id, action] = path.split('/');
    switch (`${method} ${resource}${id ? '/id' : ''}${action ? `/${action}` : ''}`) {
      case 'POST payment_intents':
        return this.create(params);
      case 'GET payment_intents':
        return listOf(path, this.intents, params);
      case 'GET payment_intents/id':
        return this.intent(id);
      case 'POST payment_intents/id/confirm':
        return this.confirm(this.intent(id, 'requires_confirmation'));
      case 'POST payment_intents/id/capture':
        return this.capture(this.intent(id, 'requires_capture'), Number(params.amount_to_capture));
      case 'POST payment_intents/id/cancel': {
        const open = ['requires_payment_method', 'requires_confirmation', 'requires_action', 'requires_capture'];
        return Object.assign(this.intent(id, ...open), { status: 'canceled', last_payment_error: null });
      }
      case 'POST refunds':
        return this.refund(this.intent(params.payment_intent, 'succeeded'), params);
      case 'GET refunds':
        return listOf(
          path,
          this.refunds.filter((refund) => refund.payment_intent === params.payment_intent),
          params,
        );
      case 'GET balance_transactions':
        return this.listTransactions(path, params);
      default:
        return refuse('url_invalid', 404);
    }
  }

  /** What the shopper does in the browser. */
  answerChallenge(clientSecret: string, passes: boolean): Intent {
    const intent = this.intent(clientSecret.split('_secret_')[0], 'requires_action');
    if (passes) return this.approve(intent);
    intent.status = 'requires_payment_method';
    intent.last_payment_error = { type: 'invalid_request_error', code: 'payment_intent_authentication_failure' };
    return intent;
  }

  failRefund(refund: Refund): Refund {
    this.book('refund_failure', refund.amount, refund.currency, refund);
    return Object.assign(refund, { status: 'failed', failure_reason: 'expired_or_canceled_card' });
  }

  book(category: string, amount: number, currency: string, source: Source | null, fee = 0): void {
    const transaction = { id: newId('txn'), amount, fee, currency, created: now(), description: null, source };
    this.transactions.push({ ...transaction, object: 'balance_transaction', reporting_category: category });
  }

  private intent(id: string | undefined, ...statuses: Intent['status'][]): Intent {
    const intent = this.intents.find((candidate) => candidate.id === id) ?? refuse('resource_missing', 404);
    return statuses.length === 0 || statuses.includes(intent.status)
      ? intent
      : refuse('payment_intent_unexpected_state');
  }

  private create(params: Params): Intent {
    const { currency = '', payment_method = '' } = params;
    const amount = Number(params.amount);
    if (!Number.isInteger(amount) || (currency === 'isk' && amount % 100 !== 0)) refuse('parameter_invalid_integer');
    if (currency === 'usd' && amount < 50) refuse('amount_too_small');
    if (!Object.values(CARDS).includes(payment_method)) refuse('resource_missing');
    const id = newId('pi');
    const intent: Intent = {
      id,
      object: 'payment_intent',
      amount,
      amount_received: 0,
      currency,
      status: 'requires_confirmation',
      capture_method: params.capture_method === 'manual' ? 'manual' : 'automatic',
      client_secret: `${id}_secret_${randomUUID()}`,
      metadata: metadataOf(params),
      payment_method,
      last_payment_error: null,
    };
    this.intents.push(intent);
    return intent;
  }

  private confirm(intent: Intent): Intent {
    if (intent.payment_method === CARDS.challenged) return Object.assign(intent, { status: 'requires_action' });
    if (intent.payment_method !== CARDS.poor) return this.approve(intent);
    intent.status = 'requires_payment_method';
    intent.last_payment_error = { type: 'card_error', code: 'card_declined', decline_code: 'insufficient_funds' };
    throw new StripeRefusal(402, intent.last_payment_error);
  }

  private approve(intent: Intent): Intent {
    intent.status = 'requires_capture';
    return intent.capture_method === 'manual' ? intent : this.capture(intent, intent.amount);
  }

  private capture(intent: Intent, amount: number): Intent {
    if (amount > intent.amount) refuse('amount_too_large');
    this.book('charge', amount, intent.currency, { id: newId('ch'), object: 'charge', metadata: intent.metadata }, FEE);
    return Object.assign(intent, { status: 'succeeded', amount_received: amount });
  }

  private refund({ id, currency, amount_received, payment_method }: Intent, params: Params): Refund {
    const left = this.refunds
      .filter(({ payment_intent, status }) => payment_intent === id && status !== 'failed')
      .reduce((rest, { amount }) => rest - amount, amount_received);
    const amount = Number(params.amount ?? left);
    if (left === 0) refuse('charge_already_refunded');
    if (amount > left) refuse('amount_too_large');
    const status = payment_method === CARDS.slowToRefund ? 'pending' : 'succeeded';
    const metadata = metadataOf(params);
    const refund: Refund = {
      id: newId('re'),
      object: 'refund',
      amount,
      currency,
      status,
      metadata,
      payment_intent: id,
    };
    this.refunds.push(refund);
    this.book('refund', -amount, currency, refund);
    return refund;
  }

  private listTransactions(path: string, params: Params): object {
    const [from, until] = [Number(params['created[gte]'] ?? 0), Number(params['created[lt]'] ?? Infinity)];
    const isExpanded = params['expand[0]'] === 'data.source';
    const listed = this.transactions
      .filter(
        ({ created, currency }) => created >= from && created < until && currency === (params.currency ?? currency),
      )
      .map((transaction) => (isExpanded ? transaction : { ...transaction, source: transaction.source?.id ?? null }));
    return listOf(path, listed, params);
  }
}
