import { ReclaimSoldGifts, SettleGiftRefund } from '@holdfast/contracts';
import { OnMessage } from '@holdfast/messaging';
import type { Command } from '@holdfast/rules';
import { Controller } from '@nestjs/common';
import { reclaimSoldGifts, settleRefund, type Reclaim, type Settle } from './refund.rules';

@Controller()
export class RefundHandlers {
  @OnMessage(ReclaimSoldGifts)
  reclaim(reclaim: Reclaim): Command {
    return reclaimSoldGifts(reclaim);
  }

  @OnMessage(SettleGiftRefund)
  settle(settle: Settle): Command {
    return settleRefund(settle);
  }
}
