import {
  accepted,
  change,
  created,
  found,
  paged,
  PageOf,
  PageQuery,
  Route,
  type Call,
  type Change,
  type Page,
} from '@holdfast/http-api';
import { newId } from '@holdfast/ids';
import { existing } from '@holdfast/rules';
import { Controller } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { PaymentRow } from '../payment/payment.entity';
import { CreatePaymentRefund, PaymentRefund, refundView } from './refund.dto';
import { RefundRow } from './refund.entity';
import { refundDirectly, Refunds } from './refund.rules';

@Controller()
export class PaymentRefundController {
  constructor(private readonly database: DataSource) {}

  @Route('POST', '/v1/payments/:id/refunds', {
    summary: 'Refund a direct payment, in whole or in part',
    description: 'A refund that the bank refuses is a 201 with the status `failed`.',
    access: 'manage',
    body: CreatePaymentRefund,
    returns: PaymentRefund,
    alsoAnswers: [202],
  })
  create({ id: paymentId, body }: Call<CreatePaymentRefund>): Change {
    const id = newId('ref');
    return change({
      resourceId: id,
      correlationId: paymentId,
      command: refundDirectly(id, { ...body, paymentId }),
      reply(streams, id) {
        const refund = existing(streams.get(Refunds, id));
        const view = refundView(refund);
        return refund.status === 'pending' ? { ...accepted(view), isImmediate: refund.isAccepted } : created(view);
      },
      location: (id) => `/v1/payments/${paymentId}/refunds/${id}`,
    });
  }

  @Route('GET', '/v1/payments/:id/refunds', {
    summary: "List a payment's refunds",
    access: 'read',
    query: PageQuery,
    returns: PageOf(PaymentRefund),
  })
  async list({ id, store, query }: Call<undefined, PageQuery>): Promise<Page<PaymentRefund>> {
    found(await this.database.manager.findOneBy(PaymentRow, { id, storeId: store.id }), 'payment');
    const select = this.database.createQueryBuilder(RefundRow, 'refund').where({ paymentId: id });
    return paged(select, query, ({ state }) => refundView(state));
  }

  @Route('GET', '/v1/payments/:id/refunds/:refundId', {
    summary: "Get a payment's refund",
    access: 'read',
    returns: PaymentRefund,
  })
  async get({ id, params, store }: Call): Promise<PaymentRefund> {
    const where = { id: params.refundId, paymentId: id, storeId: store.id };
    return refundView(found(await this.database.manager.findOneBy(RefundRow, where), 'refund').state);
  }
}
