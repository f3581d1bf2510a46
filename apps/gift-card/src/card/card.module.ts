import { Feature } from '@holdfast/service-host';
import { GiftActivityController } from '../activity/activity.controller';
import { ExpirySweeper } from '../expiry/expiry-sweeper';
import { Guesses } from '../guess/guess.rules';
import { HoldHandlers } from '../hold/hold.handlers';
import { Holds } from '../hold/hold.rules';
import { GiftCards } from '../migrations/gift-cards';
import { LiabilityTotals } from '../migrations/liability-totals';
import { RefundHandlers } from '../refund/refund.handlers';
import { Refunds } from '../refund/refund.rules';
import { GiftCardController } from './card.controller';
import { CardRow } from './card.entity';
import { Cards } from './card.rules';

@Feature({
  controllers: [GiftCardController, GiftActivityController, HoldHandlers, RefundHandlers],
  providers: [ExpirySweeper],
  entities: [CardRow],
  migrations: [GiftCards, LiabilityTotals],
  aggregates: [Cards, Holds, Refunds, Guesses],
})
export class CardModule {}
