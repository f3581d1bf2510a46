import type { DemoState, ScenarioRun } from '@holdfast/contracts';
import { refusal } from './admin-only';
import { declinedCard, sendItTwice, sharedGiftCard } from './scenarios/at-the-counter';
import { bankOutage, lostReplies, offlinePlayback } from './scenarios/bank-faults';
import { crash } from './scenarios/crash';
import { feedDisagrees } from './scenarios/feed';
import { Play, type Scenario } from './scenarios/scenario';
import type { Town } from './seed';

const SCENARIOS = [
  bankOutage,
  lostReplies,
  sendItTwice,
  sharedGiftCard,
  declinedCard,
  crash,
  offlinePlayback,
  feedDisagrees,
];

/** Runs the scenarios one at a time, since they share the town's bank, and leaves the town in order after each. */
export class Director {
  private run: ScenarioRun | undefined;

  constructor(
    private readonly town: Town,
    private readonly pauseMs: number,
  ) {}

  get isBusy(): boolean {
    return this.run?.status === 'running';
  }

  describe(): Pick<DemoState, 'scenarios' | 'run'> {
    return {
      scenarios: SCENARIOS.map(({ name, title, watch, points }) => ({ name, title, watch, points })),
      run: this.run,
    };
  }

  start(name: string, chosenPoint: unknown): void {
    const scenario = SCENARIOS.find((each) => each.name === name);
    if (!scenario) throw refusal(404, 'not_found', 'No such scenario. GET /v1/demo/town lists them.');
    const point = scenario.points?.find((each) => each === chosenPoint);
    if (point !== chosenPoint)
      throw refusal(
        400,
        'invalid_request',
        `point must be ${scenario.points ? `one of ${scenario.points.join(', ')}` : 'left out'}.`,
      );
    if (this.isBusy) throw refusal(409, 'scenario_running', 'Another scenario is still running.');

    const play = new Play(this.town, this.town.shops[scenario.shop], this.pauseMs, point);
    const run = (this.run = { name, status: 'running', lines: play.lines });
    void this.perform(scenario, play).then(() => {
      this.run = { ...run, status: play.lines.some(({ holds }) => holds === false) ? 'failed' : 'passed' };
    });
  }

  async repair(): Promise<void> {
    const { admin, bankId, shops } = this.town;
    await admin.put('/v1/sandbox/bank', { body: { mode: 'normal', bankId } });
    await admin.put('/v1/sandbox/feed', { body: { storeId: shops[feedDisagrees.shop].id } });
  }

  private async perform(scenario: Scenario, play: Play): Promise<void> {
    const fail = (error: unknown) => play.check(false, (error as Error).message);
    await play
      .until('the breaker to close', () => play.isBreakerClosed())
      .then(() => scenario.run(play))
      .catch(fail);
    await this.repair().catch(fail);
  }
}
