import { FUNDINGS, type Funding } from '@holdfast/contracts';
import { Choice, Currency, Integer, List, Text, Time } from '@holdfast/http-api';
import { ACTIVITY_TYPES, type ActivityType } from './activity.rules';

const Signed = (description?: string) => Integer({ min: Number.MIN_SAFE_INTEGER, description });

export class GiftCardActivity {
  @Text() id!: string;
  @Choice(ACTIVITY_TYPES) type!: ActivityType;
  @Signed('The change to the balance.') amount!: number;
  @Signed('The balance afterwards.') balance!: number;
  @Text({ max: 500, optional: true }) reason?: string;
  @Text({ optional: true }) checkoutId?: string;
  @Text({ optional: true }) refundId?: string;
  @Text({ optional: true, description: 'The other side of a transfer.' }) otherGiftCardId?: string;
  @Time() createdAt!: string;
  @Text({ optional: true }) createdBy?: string;
}

export class GiftLiabilityQuery {
  @Time({ orDate: true, optional: true, description: "Now by default. A bare date ends in the store's time zone." })
  asOf?: string;
}

class GiftMovementTotal {
  @Choice(ACTIVITY_TYPES) type!: ActivityType;
  @Signed() amount!: number;
}

class GiftFundingLiability {
  @Choice(FUNDINGS) funding!: Funding;
  @Signed() outstanding!: number;
  @List(() => GiftMovementTotal, { description: 'How it came about: these add up to outstanding.' })
  movements!: GiftMovementTotal[];
}

export class GiftLiability {
  @Time() asOf!: string;
  @Currency() currency!: string;
  @Signed('What the store owes on all its gift cards, held value included.') outstanding!: number;
  @List(() => GiftFundingLiability) fundings!: GiftFundingLiability[];
}
