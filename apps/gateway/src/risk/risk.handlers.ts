import { OnJob } from '@holdfast/messaging';
import type { Command } from '@holdfast/rules';
import { integerSetting } from '@holdfast/service-host';
import { Controller } from '@nestjs/common';
import { finishScreening, ScreenPayment, type Screening } from '../payment/opening.rules';
import { Processors } from '../processor/processors';
import { urlSetting } from '../url-setting';
import { RiskChecks } from './risk-checks';

@Controller()
export class RiskHandlers {
  private readonly checks = new RiskChecks(
    integerSetting('HOLDFAST_RISK_DEADLINE_MS', 1000),
    urlSetting('HOLDFAST_FRAUD_SCORER_URL'),
  );

  constructor(private readonly processors: Processors) {}

  @OnJob(ScreenPayment, { concurrency: 1000 })
  async screen({ processor, limits, subject, standIn }: Screening): Promise<Command> {
    const { paymentId, storeId } = subject;
    const verdict = await this.checks.run(subject, limits);
    const isReachable = this.processors.isReachable(processor, storeId);
    return finishScreening(paymentId, verdict, { storeId, standIn, isReachable });
  }
}
