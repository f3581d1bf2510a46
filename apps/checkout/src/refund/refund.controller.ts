import type { Reply } from '@holdfast/event-store';
import {
  accepted,
  change,
  created,
  found,
  given,
  madeBetween,
  paged,
  PageOf,
  Route,
  type Call,
  type Change,
  type Page,
} from '@holdfast/http-api';
import { newId } from '@holdfast/ids';
import { existing, refuse, type Refusal } from '@holdfast/rules';
import { Controller } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { CheckoutRow } from '../checkout/checkout.entity';
import { CheckoutRefund, CheckoutRefundFilter, CreateCheckoutRefund } from './refund.dto';
import { RefundRow } from './refund.entity';
import { Refunds, type RefundState } from './refund.rules';
import { refundView } from './refund.view';
import { requestRefund } from './requests.rules';

const LISTING = { access: 'read', query: CheckoutRefundFilter, returns: PageOf(CheckoutRefund) } as const;

function refundReply(state: RefundState): Reply | Refusal {
  const refund = refundView(state);
  if (refund.status === 'pending') return accepted(refund);
  if (state.available === undefined) return created(refund);
  const refundable = state.amount - state.reclaim + state.available;
  const detail = `The gift cards that this checkout sold have been spent, so only ${refundable} can be refunded.`;
  return refuse('conflict', 'refund_exceeds_captured', detail, { refundable, refund });
}

@Controller()
export class RefundController {
  constructor(private readonly database: DataSource) {}

  @Route('POST', '/v1/checkouts/:id/refunds', {
    summary: 'Refund all or part of a checkout',
    description: 'Test `status`: a refund that the bank refuses is `failed`, and gives nothing back.',
    access: 'manage',
    body: CreateCheckoutRefund,
    returns: CheckoutRefund,
    alsoAnswers: [202],
  })
  create({ id: checkoutId, body }: Call<CreateCheckoutRefund>): Change {
    const id = newId('ref');
    return change({
      resourceId: id,
      correlationId: checkoutId,
      command: requestRefund(id, checkoutId, body),
      reply: (streams, id) => refundReply(existing(streams.get(Refunds, id))),
      location: (id) => `/v1/refunds/${id}`,
    });
  }

  @Route('GET', '/v1/checkouts/:id/refunds', { ...LISTING, summary: "List a checkout's refunds" })
  async listOfCheckout(call: Call<undefined, CheckoutRefundFilter>): Promise<Page<CheckoutRefund>> {
    const { id } = found(
      await this.database.manager.findOneBy(CheckoutRow, { id: call.id, storeId: call.store.id }),
      'checkout',
    );
    return this.search(call, id);
  }

  @Route('GET', '/v1/refunds', { ...LISTING, summary: 'List the refunds of all checkouts' })
  list(call: Call<undefined, CheckoutRefundFilter>): Promise<Page<CheckoutRefund>> {
    return this.search(call);
  }

  @Route('GET', '/v1/refunds/:id', { summary: "Get a checkout's refund", access: 'read', returns: CheckoutRefund })
  async get({ id, store }: Call): Promise<CheckoutRefund> {
    return refundView(
      found(await this.database.manager.findOneBy(RefundRow, { id, storeId: store.id }), 'refund').state,
    );
  }

  private search({ store, query }: Call<undefined, CheckoutRefundFilter>, checkoutId?: string) {
    const select = this.database
      .createQueryBuilder(RefundRow, 'refund')
      .where(given({ storeId: store.id, checkoutId, status: query.status }));
    return paged(madeBetween(select, 'ref', query, store.timeZone), query, ({ state }) => refundView(state));
  }
}
