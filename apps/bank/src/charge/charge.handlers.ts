import { AskBank, type BankAnswer, type BankRequest } from '@holdfast/contracts';
import { Runner, type JobRun, type Origin } from '@holdfast/event-store';
import { OnCall, OnJob } from '@holdfast/messaging';
import { isRefusal, type Command, type Streams } from '@holdfast/rules';
import { Settings } from '@holdfast/service-host';
import { Controller } from '@nestjs/common';
import { setTimeout as sleep } from 'node:timers/promises';
import { Banks, fateOf, NO_FAULTS } from '../bank/bank.rules';
import { answerTo, lapse, Lapse, needsOf, operate } from './operation.rules';

/** A slow bank loses what comes beyond this, so that its memory stays bounded. */
const MAX_DELAYED = 10_000;

@Controller()
export class ChargeHandlers {
  private delayed = 0;

  constructor(
    private readonly runner: Runner,
    private readonly settings: Settings,
  ) {}

  @OnCall(AskBank)
  async ask(request: BankRequest, origin: Origin): Promise<BankAnswer | undefined> {
    const { answer, waitMs } = await this.attempt(request, origin, false);
    if (!waitMs || this.delayed >= MAX_DELAYED) return answer;
    this.delayed++;
    await sleep(waitMs);
    this.delayed--;
    return (await this.attempt(request, origin, true)).answer;
  }

  @OnJob(Lapse)
  lapse(_payload: null, { key }: JobRun): Command {
    return lapse(key);
  }

  /** Faults are read with the batch, so they hold on every replica from the moment that they are set. */
  private async attempt(
    request: BankRequest,
    origin: Origin,
    hasWaited: boolean,
  ): Promise<{ answer?: BankAnswer; waitMs?: number }> {
    const roll = Math.random();
    const planIn = (streams: Streams) => {
      const faults = (this.settings.isSandboxOn && streams.get(Banks, request.bankId)?.faults) || NO_FAULTS;
      return { faults, waitMs: hasWaited ? 0 : faults.latencyMs, fate: fateOf(faults, roll) };
    };
    const command: Command = {
      needs: needsOf(request),
      decide(streams, nowMs) {
        const { faults, waitMs, fate } = planIn(streams);
        return waitMs > 0 || fate === 'request_lost' ? [] : operate(request, faults, streams, nowMs);
      },
    };
    const result = await this.runner.run(command, origin, (streams) => {
      const { waitMs, fate } = planIn(streams);
      return waitMs === 0 && fate === 'answered' ? { answer: answerTo(request, streams) } : { waitMs };
    });
    return isRefusal(result) ? {} : result;
  }
}
