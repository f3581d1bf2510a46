import { CAPTURE_MODES, type CaptureMode } from '@holdfast/contracts';
import { Amount, Choice, Currency, DatedPageQuery, Flag, Integer, List, Nested, Text, Time } from '@holdfast/http-api';
import { STATUSES, type Status, type Tender } from './checkout.rules';

const TENDER_TYPES = ['gift_card', 'card', 'external'];

export class TenderOffer {
  @Choice(TENDER_TYPES) type!: Tender['type'];
  @Text({ max: 100, optional: true, description: 'gift_card: required.' }) code?: string;
  @Text({ max: 32, optional: true, description: 'gift_card: where the card has one.' }) pin?: string;
  @Text({ optional: true, description: 'card: required. Never a card number.' }) token?: string;
  @Text({ max: 50, optional: true, description: 'external: required, such as cash.' }) method?: string;
  @Amount({ optional: true, description: 'external: required. gift_card: exactly this much, or the checkout fails.' })
  amount?: number;
}

class GiftCardToSell {
  @Amount() amount!: number;
}

export class SaleLabels {
  @Text({ optional: true, description: 'Your order number. At each location it is paid once, whatever the key.' })
  reference?: string;
  @Text({ max: 100, optional: true, description: 'The branch or web shop.' }) location?: string;
  @Text({ optional: true, description: 'Limits on velocity and on wrong codes count by it.' }) shopperId?: string;
}

export class CreateCheckout extends SaleLabels {
  @Amount({ optional: true, description: 'Required without a cart.' }) amount?: number;
  @Currency({ optional: true, description: 'Required without a cart.' }) currency?: string;
  @Text({ max: 64, optional: true }) cartId?: string;
  @Integer({ min: 1, optional: true, description: 'Required with a cart: the version that the shopper saw.' })
  cartVersion?: number;
  @Choice(CAPTURE_MODES, { optional: true, description: 'automatic by default.' }) capture?: CaptureMode;
  @List(() => TenderOffer, { min: 1, max: 20, description: 'Up to ten gift cards, and at most one card.' })
  tenders!: TenderOffer[];
  @List(() => GiftCardToSell, { max: 50, optional: true, description: 'Gift cards sold as part of the total.' })
  issueGiftCards?: GiftCardToSell[];
}

export class CaptureCheckout {
  @Amount({ optional: true, description: 'All of it by default. The rest is freed.' }) amount?: number;
}

export class CancelAttempt {
  @Text({ max: 257, description: 'The Idempotency-Key of the checkout to undo or forestall.' }) idempotencyKey!: string;
}

export class CheckoutFilter extends DatedPageQuery {
  @Choice(STATUSES, { optional: true }) status?: Status;
  @Text({ optional: true }) reference?: string;
  @Text({ max: 100, optional: true }) location?: string;
  @Text({ optional: true }) shopperId?: string;
  @Amount({ optional: true }) amount?: number;
  @Text({ max: 4, optional: true, description: "The end of a gift card's code." }) last4?: string;
}

export class CheckoutTender {
  @Choice(TENDER_TYPES) type!: Tender['type'];
  @Text({ optional: true }) giftCardId?: string;
  @Text({ optional: true }) last4?: string;
  @Text({ optional: true, description: 'Absent if nothing was left for the card to pay.' }) paymentId?: string;
  @Text({ optional: true }) method?: string;
  @Amount({ min: 0, description: 'Its share of the total.' }) amount!: number;
  @Amount({ min: 0 }) amountCaptured!: number;
  @Amount({ min: 0 }) amountRefunded!: number;
  @Flag({ optional: true, description: 'Approved without the bank, which may yet reject it.' }) offline?: boolean;
  @Text({ optional: true }) failureCode?: string;
}

class CheckoutGiftCard {
  @Text() id!: string;
  @Amount() amount!: number;
  @Text() last4!: string;
  @Text({ optional: true, description: 'Only the reply to the request that made the checkout shows it.' })
  code?: string;
}

class CheckoutNextAction {
  @Text() type!: string;
  @Text() paymentId!: string;
  @Text({ max: 2000, optional: true }) url?: string;
  @Text({ optional: true }) clientSecret?: string;
}

export class Checkout extends SaleLabels {
  @Text() id!: string;
  @Choice(STATUSES) status!: Status;
  @Flag({ description: 'Test this, and not the HTTP status.' }) paid!: boolean;
  @Amount({ min: 0 }) amount!: number;
  @Currency() currency!: string;
  @Amount({ min: 0 }) amountCaptured!: number;
  @Amount({ min: 0 }) amountRefunded!: number;
  @Choice(CAPTURE_MODES) capture!: CaptureMode;
  @Text({ optional: true }) cartId?: string;
  @Integer({ optional: true }) cartVersion?: number;
  @List(() => CheckoutTender) tenders!: CheckoutTender[];
  @List(() => CheckoutGiftCard, { optional: true, description: 'They can be spent once the checkout is paid.' })
  issuedGiftCards?: CheckoutGiftCard[];
  @Nested(() => CheckoutNextAction, { optional: true }) nextAction?: CheckoutNextAction;
  @Time({ optional: true }) captureBefore?: string;
  @Text({ optional: true }) failureCode?: string;
  @Text({ max: 1000, optional: true }) failureDetail?: string;
  @Text({ optional: true, description: 'With risk_declined: the check that refused.' }) riskCheck?: string;
  @Time({ optional: true, description: 'When a till approved it offline.' }) approvedAt?: string;
  @Text() traceId!: string;
  @Time() createdAt!: string;
  @Text({ optional: true }) createdBy?: string;
}
