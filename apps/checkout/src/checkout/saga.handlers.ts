import {
  GiftsCommitted,
  GiftsLost,
  GiftsPinned,
  GiftsRefused,
  GiftsReleased,
  GiftsReserved,
  PaymentReported,
  type PaymentReport,
} from '@holdfast/contracts';
import type { JobRun } from '@holdfast/event-store';
import { OnJob, OnMessage } from '@holdfast/messaging';
import type { Command } from '@holdfast/rules';
import { CrashPoints } from '@holdfast/sandbox';
import { Controller } from '@nestjs/common';
import * as saga from './saga.rules';

interface About {
  readonly checkoutId: string;
}

export const SAGA_CRASH_POINTS = {
  'after-reserve': 'The gift cards are held, and the card has not been asked yet.',
  'after-card-answer': 'The card has its answer, and the gift cards are not yet taken or released.',
  'after-gift-commit': 'Every tender is taken, and the checkout is not yet marked paid.',
};

@Controller()
export class SagaHandlers {
  constructor(private readonly crashPoints: CrashPoints) {}

  @OnMessage(GiftsReserved)
  giftsReserved(answer: NonNullable<typeof GiftsReserved.data>): Command {
    this.crashPoints.pass('after-reserve');
    return saga.giftsReserved(answer);
  }

  @OnMessage(GiftsRefused)
  giftsRefused(answer: NonNullable<typeof GiftsRefused.data>): Command {
    return saga.giftsRefused(answer);
  }

  @OnMessage(PaymentReported)
  paymentReported(report: PaymentReport): Command {
    this.crashPoints.pass('after-card-answer');
    return saga.paymentReported(report);
  }

  @OnMessage(GiftsPinned)
  giftsPinned({ checkoutId }: About): Command {
    return saga.giftsPinned(checkoutId);
  }

  @OnMessage(GiftsCommitted)
  giftsCommitted({ checkoutId }: About): Command {
    this.crashPoints.pass('after-gift-commit');
    return saga.giftsCommitted(checkoutId);
  }

  @OnMessage(GiftsLost)
  giftsLost({ checkoutId }: About): Command {
    return saga.giftsLost(checkoutId);
  }

  @OnMessage(GiftsReleased)
  giftsReleased({ checkoutId }: About): Command {
    return saga.giftsReleased(checkoutId);
  }

  @OnJob(saga.ExpireAuthorization)
  expire(_payload: null, { key }: JobRun): Command {
    return saga.expireAuthorization(key);
  }
}
