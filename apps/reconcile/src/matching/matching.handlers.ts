import { StoreChanged, type StoreProfile } from '@holdfast/contracts';
import type { JobRun } from '@holdfast/event-store';
import { newId } from '@holdfast/ids';
import { OnJob, OnMessage } from '@holdfast/messaging';
import type { Command } from '@holdfast/rules';
import { Controller } from '@nestjs/common';
import { MatchingReader } from './matching-reader';
import { followStore, judge, MatchStore } from './matching.rules';

@Controller()
export class MatchingHandlers {
  constructor(private readonly reader: MatchingReader) {}

  @OnMessage(StoreChanged)
  storeChanged({ store, version }: { store: StoreProfile; version: number }): Command {
    return followStore(store, version, newId('acc'));
  }

  @OnJob(MatchStore, { concurrency: 2 })
  async match(_: null, { key: storeId }: JobRun): Promise<Command | undefined> {
    const survey = await this.reader.survey(storeId);
    return (
      survey &&
      judge(
        storeId,
        survey,
        survey.positions.map(() => newId('brk')),
      )
    );
  }
}
