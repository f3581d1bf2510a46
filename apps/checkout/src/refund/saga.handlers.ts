import { GiftRefundSettled, RefundReported, SoldGiftsReclaimed } from '@holdfast/contracts';
import type { JobRun } from '@holdfast/event-store';
import { OnJob, OnMessage } from '@holdfast/messaging';
import type { Command } from '@holdfast/rules';
import { CrashPoints } from '@holdfast/sandbox';
import { Controller } from '@nestjs/common';
import { UndoCheckout } from '../checkout/saga.rules';
import { undoCheckout } from './requests.rules';
import { giftRefundSettled, refundReported, soldGiftsReclaimed } from './saga.rules';

export const REFUND_CRASH_POINTS = {
  'after-card-refund': "A refund's card leg has its answer, and its gift cards are not yet credited.",
};

@Controller()
export class RefundHandlers {
  constructor(private readonly crashPoints: CrashPoints) {}

  @OnMessage(SoldGiftsReclaimed)
  soldGiftsReclaimed(answer: NonNullable<typeof SoldGiftsReclaimed.data>): Command {
    return soldGiftsReclaimed(answer);
  }

  @OnMessage(RefundReported)
  refundReported(report: NonNullable<typeof RefundReported.data>): Command {
    this.crashPoints.pass('after-card-refund');
    return refundReported(report);
  }

  @OnMessage(GiftRefundSettled)
  giftRefundSettled({ refundId }: { refundId: string }): Command {
    return giftRefundSettled(refundId);
  }

  @OnJob(UndoCheckout)
  undo(_payload: null, { key }: JobRun): Command {
    return undoCheckout(key);
  }
}
