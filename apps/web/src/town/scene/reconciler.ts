import type { RecordedEvent } from '@holdfast/contracts';
import { paintReconciler } from '../art/figures';
import { HIGH_STREET, LANE, POST_ROAD, SITES } from '../map';
import { Walker } from './actors';
import type { Stage } from './stage';

const ROUND = [
  { x: SITES.reconcile.x - 14, y: HIGH_STREET - 3 },
  { x: LANE, y: HIGH_STREET - 3 },
  { x: LANE, y: POST_ROAD + 4 },
  { x: SITES.bank.x - 20, y: POST_ROAD + 4 },
];

/** Walks to the bank and back when a feed is polled, and calls out each break. */
export class Reconciler {
  private readonly walker: Walker;
  private isOut = false;

  constructor(private readonly stage: Stage) {
    this.walker = new Walker(stage, 'reconciler', paintReconciler(), ROUND[0]!);
  }

  notice({ type }: RecordedEvent): void {
    if (type === 'PollStarted' && !this.isOut) void this.walkRound();
    if (type === 'BreakOpened') void this.walker.say('A break!', 'bad', 5000);
    if (type === 'BreakClosed') void this.walker.say('Break closed', 'good', 3000);
  }

  private async walkRound(): Promise<void> {
    this.isOut = true;
    await this.walker.walk(ROUND.slice(1));
    await this.stage.pause(800);
    await this.walker.walk(ROUND.toReversed().slice(1));
    this.isOut = false;
  }
}
