import {
  AuthorizePayment,
  CapturePayment,
  ChallengeAnswered,
  RefundPayment,
  ReversePayment,
} from '@holdfast/contracts';
import type { JobRun } from '@holdfast/event-store';
import { OnJob, OnMessage, type Received } from '@holdfast/messaging';
import { defineJob, schedule, type Command, type MessageType } from '@holdfast/rules';
import { Controller } from '@nestjs/common';
import { refundForCheckout } from '../refund/refund.rules';
import { captureForCheckout, expire, inquireNow, reverseForCheckout } from './commands.rules';
import { Hints } from './hints';
import { Intake } from './intake';
import { ExpirePayment } from './record.rules';

type DataOf<Message extends MessageType<unknown>> = NonNullable<Message['data']>;

const FollowHint = defineJob<null>('FollowHint');

@Controller()
export class PaymentHandlers {
  constructor(
    private readonly intake: Intake,
    private readonly hints: Hints,
  ) {}

  @OnMessage(AuthorizePayment)
  authorize(asked: DataOf<typeof AuthorizePayment>, { storeId, sentAt }: Received): Command {
    return this.intake.commandFor(asked, storeId!, Date.parse(sentAt));
  }

  @OnMessage(CapturePayment)
  capture({ paymentId, amount }: DataOf<typeof CapturePayment>): Command {
    return captureForCheckout(paymentId, amount);
  }

  @OnMessage(ReversePayment)
  reverse({ paymentId, checkoutId }: DataOf<typeof ReversePayment>): Command {
    return reverseForCheckout(paymentId, checkoutId);
  }

  @OnMessage(RefundPayment)
  refund({ refundId, paymentId, amount }: DataOf<typeof RefundPayment>): Command {
    return refundForCheckout(refundId, { paymentId, amount });
  }

  @OnMessage(ChallengeAnswered)
  challengeAnswered({ paymentId }: DataOf<typeof ChallengeAnswered>): Command {
    return { decide: () => [schedule(FollowHint, paymentId, null)] };
  }

  @OnJob(FollowHint)
  async followHint(_: null, { key, origin }: JobRun): Promise<undefined> {
    await this.hints.follow(key, inquireNow(key), origin);
  }

  @OnJob(ExpirePayment)
  expire(_: null, { key }: JobRun): Command {
    return expire(key);
  }
}
