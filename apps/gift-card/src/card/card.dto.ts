import { FUNDINGS, type Funding } from '@holdfast/contracts';
import {
  Amount,
  Choice,
  Currency,
  DatedPageQuery,
  Field,
  Flag,
  Integer,
  isStorableText,
  List,
  Text,
  Time,
} from '@holdfast/http-api';
import { MAX_AMOUNT } from '@holdfast/money';
import { normalizeGiftCode } from '@holdfast/secrets';
import { CARD_STATUSES, type CardStatus } from './card.rules';
import { MAX_CODE_LENGTH, MAX_PIN_LENGTH } from './credentials';

const MIN_CODE_LENGTH = 4;
const MAX_BULK_COUNT = 1000;

function OwnCode(): PropertyDecorator {
  return Field(
    {
      schema: { type: String, minLength: MIN_CODE_LENGTH, maxLength: MAX_CODE_LENGTH },
      mustBe: `text of ${MIN_CODE_LENGTH} to ${MAX_CODE_LENGTH} characters; spaces and dashes do not count towards the ${MIN_CODE_LENGTH}`,
      isValid: (value) =>
        isStorableText(value) && value.length <= MAX_CODE_LENGTH && normalizeGiftCode(value).length >= MIN_CODE_LENGTH,
    },
    { optional: true, description: 'For a card that is printed already. Without it, a code is generated.' },
  );
}

const Pin = () => Text({ max: MAX_PIN_LENGTH, optional: true });
const FundingChoice = () => Choice(FUNDINGS, { optional: true, description: 'purchased by default.' });

class GiftCardTerms {
  @Amount() amount!: number;
  @Currency() currency!: string;
  @FundingChoice() funding?: Funding;
  @Time({ orDate: true, optional: true, description: "Never by default. A bare date ends in the store's time zone." })
  expiresAt?: string;
  @Text({ optional: true, description: 'Yours, such as a customer or a campaign.' }) reference?: string;
}

export class IssueGiftCard extends GiftCardTerms {
  @OwnCode() code?: string;
  @Pin() pin?: string;
}

export class IssueGiftCards extends GiftCardTerms {
  @Integer({ min: 1, max: MAX_BULK_COUNT }) count!: number;
}

export class GiftCardReason {
  @Text({ max: 500, optional: true }) reason?: string;
}

export class LoadGiftCard extends GiftCardReason {
  @Amount() amount!: number;
  @FundingChoice() funding?: Funding;
}

export class AdjustGiftCard {
  @Amount({ min: -MAX_AMOUNT, description: 'A negative amount takes value off.' }) amount!: number;
  @Text({ max: 500 }) reason!: string;
}

export class CashOutGiftCard extends GiftCardReason {
  @Amount({ optional: true, description: 'All that is available by default.' }) amount?: number;
}

export class ReplaceGiftCard extends GiftCardReason {
  @OwnCode() code?: string;
  @Pin() pin?: string;
}

export class UpdateGiftCard extends GiftCardReason {
  @Time({ orDate: true, nullable: true, description: 'Null for never.' }) expiresAt!: string | null;
}

export class LookUpGiftCard {
  @Text() code!: string;
  @Pin() pin?: string;
  @Text({
    optional: true,
    description: "Who is asking, so that one shopper's wrong guesses do not count against others.",
  })
  shopperId?: string;
}

export class GiftCardQuery extends DatedPageQuery {
  @Text({ max: 4, optional: true }) last4?: string;
  @Choice(CARD_STATUSES, { optional: true }) status?: CardStatus;
  @Choice(FUNDINGS, { optional: true }) funding?: Funding;
  @Text({ optional: true }) reference?: string;
  @Text({ optional: true }) batchId?: string;
  @Text({ optional: true }) importId?: string;
}

export class GiftCard {
  @Text() id!: string;
  @Text({ min: 0, max: 4, description: 'The end of the code, and never more than half of it.' }) last4!: string;
  @Currency() currency!: string;
  @Choice(CARD_STATUSES) status!: CardStatus;
  @Integer() balance!: number;
  @Integer({ description: 'Set aside for checkouts and refunds that have not ended.' }) held!: number;
  @Integer({ description: 'balance - held' }) available!: number;
  @Choice(FUNDINGS) funding!: Funding;
  @Amount({ min: 0 }) initialAmount!: number;
  @Flag() hasPin!: boolean;
  @Time({ nullable: true }) expiresAt!: string | null;
  @Text({ optional: true }) reference?: string;
  @Text({ optional: true, description: 'The bulk issue that made it.' }) batchId?: string;
  @Text({ optional: true, description: 'The checkout that sold it.' }) checkoutId?: string;
  @Text({ optional: true, description: 'The import that brought it.' }) importId?: string;
  @Text({ optional: true }) replaces?: string;
  @Text({ optional: true }) replacedBy?: string;
  @Time() createdAt!: string;
  @Text({ optional: true }) createdBy?: string;
}

export class NewGiftCard extends GiftCard {
  @Text({ description: 'Only this reply shows it.' }) code!: string;
}

export class CashedOutGiftCard extends GiftCard {
  @Amount({ description: 'What to pay the holder.' }) amount!: number;
}

export class GiftCardBatch {
  @Text() batchId!: string;
  @Integer() count!: number;
  @Integer() total!: number;
  @List(() => NewGiftCard) cards!: NewGiftCard[];
}
