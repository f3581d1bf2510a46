import { readTimeline, type Reply } from '@holdfast/event-store';
import {
  accepted,
  change,
  created,
  found,
  given,
  madeBetween,
  ok,
  paged,
  PageOf,
  problemDocument,
  mergedTimeline,
  requireCurrency,
  requireToken,
  Route,
  Timeline,
  type Call,
  type Change,
  type Page,
} from '@holdfast/http-api';
import { newId } from '@holdfast/ids';
import { Queries } from '@holdfast/messaging';
import { existing, type Refusal, type Streams } from '@holdfast/rules';
import { Keyring } from '@holdfast/secrets';
import { Controller } from '@nestjs/common';
import { DataSource, Not } from 'typeorm';
import { captureDirectly, notCapturable, voidDirectly } from './commands.rules';
import { Intake } from './intake';
import { CapturePaymentBody, CreatePayment, Payment, PaymentQuery, paymentView } from './payment.dto';
import { PaymentRow } from './payment.entity';
import { hasEnded, isUndecided, paymentIn, type PaymentState } from './payment.rules';

const location = (id: string) => `/v1/payments/${id}`;

@Controller()
export class PaymentController {
  constructor(
    private readonly database: DataSource,
    private readonly keyring: Keyring,
    private readonly intake: Intake,
    private readonly queries: Queries,
  ) {}

  @Route('POST', '/v1/payments', {
    summary: 'Charge a card, without a checkout',
    description: 'A 402 holds `code` and `payment`, and is final. A 202 is not a payment: repeat the request.',
    access: 'sell',
    body: CreatePayment,
    returns: Payment,
    alsoAnswers: [202],
  })
  create({ body, store }: Call<CreatePayment>): Change {
    requireCurrency(store, body.currency);
    requireToken('token', body.token);
    const paymentId = newId('pay');
    const asked = { ...body, paymentId, capture: body.capture ?? 'automatic', terms: store.terms, mayStandIn: true };
    return change({
      resourceId: paymentId,
      command: this.intake.commandFor(asked, store.id, Date.now()),
      reply: this.replyWith((payment, view) => {
        const { status, failure, undo, offline } = payment;
        if (offline && !undo) return created(view);
        if (failure) {
          const { code, detail, riskCheck } = failure;
          return { status: 402, body: problemDocument(402, code, detail, { riskCheck, payment: view }) };
        }
        if (undo || isUndecided(payment))
          return { ...accepted(view), isImmediate: status === 'requires_action' && !undo };
        return created(view);
      }),
      location,
    });
  }

  @Route('POST', '/v1/payments/:id/capture', {
    summary: 'Capture an authorized payment, once, in whole or in part',
    access: 'sell',
    body: CapturePaymentBody,
    status: 200,
    returns: Payment,
    alsoAnswers: [202],
  })
  capture({ id, body }: Call<CapturePaymentBody>): Change {
    return change({
      resourceId: id,
      command: captureDirectly(id, body.amount),
      reply: this.replyWith((payment, view) => {
        if (hasEnded(payment)) return notCapturable(payment);
        return payment.status === 'captured' ? ok(view) : accepted(view);
      }),
      location,
    });
  }

  @Route('POST', '/v1/payments/:id/void', {
    summary: 'Cancel a payment that is not captured',
    description: 'If the bank turns out to have charged the card, that is reversed first.',
    access: 'sell',
    status: 200,
    returns: Payment,
    alsoAnswers: [202],
  })
  void({ id }: Call): Change {
    return change({
      resourceId: id,
      command: voidDirectly(id),
      reply: this.replyWith((payment, view) => (hasEnded(payment) ? ok(view) : accepted(view))),
      location,
    });
  }

  @Route('GET', '/v1/payments', {
    summary: "List card payments, checkouts' included",
    access: 'read',
    query: PaymentQuery,
    returns: PageOf(Payment),
  })
  list({ query, store }: Call<undefined, PaymentQuery>): Promise<Page<Payment>> {
    const { status, reference, offline } = query;
    const select = this.database
      .createQueryBuilder(PaymentRow, 'payment')
      .where({ storeId: store.id, status: status ?? Not('forestalled'), ...given({ reference }) });
    // Pending payments are left out of the index on status, which each payment would otherwise have to enter.
    if (status === 'pending') select.andWhere('payment.in_flight');
    if (offline !== undefined) select.andWhere(`payment.approved_offline_at IS ${offline ? 'NOT NULL' : 'NULL'}`);
    return paged(madeBetween(select, 'pay', query, store.timeZone), query, ({ state }) => paymentView(state));
  }

  @Route('GET', '/v1/payments/:id', { summary: 'Get a card payment', access: 'read', returns: Payment })
  async get({ id, store, identity }: Call): Promise<Payment> {
    return paymentView(await this.find(id, store.id), identity.role === 'viewer' ? undefined : this.keyring);
  }

  @Route('GET', '/v1/payments/:id/timeline', {
    summary: "Get a payment's events from the gateway, the bank and the ledger",
    description: "For a checkout's payment, these are the events of that checkout.",
    access: 'read',
    returns: Timeline,
  })
  async timeline({ id, store: { id: storeId } }: Call): Promise<Timeline> {
    const correlationId = (await this.find(id, storeId)).checkoutId ?? id;
    const own = await readTimeline(this.database, 'gateway', correlationId, storeId);
    return mergedTimeline(this.queries, own, ['bank', 'reconcile'], { correlationId, storeId });
  }

  private async find(id: string, storeId: string): Promise<PaymentState> {
    const row = await this.database.manager.findOneBy(PaymentRow, { id, storeId, status: Not('forestalled') });
    return found(row, 'payment').state;
  }

  private replyWith(reply: (payment: PaymentState, view: Payment) => Reply | Refusal) {
    return (streams: Streams, id: string): Reply | Refusal => {
      const payment = existing(paymentIn(streams, id));
      return reply(payment, paymentView(payment, this.keyring));
    };
  }
}
