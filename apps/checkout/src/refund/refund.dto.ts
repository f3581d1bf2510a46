import { Amount, Choice, Currency, DatedPageQuery, Integer, List, Text, Time } from '@holdfast/http-api';
import { REFUND_STATUSES } from './refund.rules';

type RefundStatus = (typeof REFUND_STATUSES)[number];

class RefundShare {
  @Integer({ max: 100, description: "The tender's place in the checkout, from 0." }) index!: number;
  @Amount() amount!: number;
}

class RefundLabels {
  @Amount() amount!: number;
  @Text({ optional: true, description: 'Your return number. On each checkout it is refunded once, whatever the key.' })
  reference?: string;
  @Text({ max: 500, optional: true }) reason?: string;
  @Amount({
    optional: true,
    description: 'The part that comes off gift cards which the checkout sold. By default, what passes the goods.',
  })
  fromIssuedGiftCards?: number;
}

export class CreateCheckoutRefund extends RefundLabels {
  @List(() => RefundShare, { min: 1, max: 20, optional: true, description: 'By default, gift cards first.' })
  tenders?: RefundShare[];
}

export class CheckoutRefundFilter extends DatedPageQuery {
  @Choice(REFUND_STATUSES, { optional: true }) status?: RefundStatus;
}

class RefundedShare extends RefundShare {
  @Text({ optional: true }) failureCode?: string;
}

export class CheckoutRefund extends RefundLabels {
  @Text() id!: string;
  @Text() checkoutId!: string;
  @Choice(REFUND_STATUSES) status!: RefundStatus;
  @Currency() currency!: string;
  @List(() => RefundedShare) tenders!: RefundedShare[];
  @Text({ optional: true }) failureCode?: string;
  @Time() createdAt!: string;
  @Text({ optional: true }) createdBy?: string;
}
