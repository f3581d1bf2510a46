import { MoneyMoved, type MoneyMovedData } from '@holdfast/contracts';
import { Runner } from '@holdfast/event-store';
import { OnMessage } from '@holdfast/messaging';
import type { Command } from '@holdfast/rules';
import { CrashPoints } from '@holdfast/sandbox';
import { Controller } from '@nestjs/common';
import { Entries, postMovements } from './entry.rules';

@Controller()
export class EntryHandlers {
  constructor(
    runner: Runner,
    private readonly crashPoints: CrashPoints,
  ) {
    runner.onCommit(({ events }) => {
      if (events.some(({ aggregate }) => aggregate === Entries.name)) crashPoints.pass('after-ledger-posting');
    });
  }

  @OnMessage(MoneyMoved)
  post(moved: MoneyMovedData): Command {
    this.crashPoints.pass('before-ledger-posting');
    return postMovements(moved);
  }
}
