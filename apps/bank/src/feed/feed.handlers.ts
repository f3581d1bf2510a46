import { BankFeed, type FeedPage } from '@holdfast/contracts';
import { OnQuery } from '@holdfast/messaging';
import { Settings } from '@holdfast/service-host';
import { Controller } from '@nestjs/common';
import { setTimeout as sleep } from 'node:timers/promises';
import { DataSource } from 'typeorm';
import { BankRow } from '../bank/bank.entity';
import { fateOf, NO_FAULTS } from '../bank/bank.rules';
import { CardRow } from '../card/card.entity';
import { QuirksRow } from './feed.entity';
import { NO_QUIRKS } from './feed.rules';
import { readPage, type FeedRequest } from './read-page';

@Controller()
export class FeedHandlers {
  constructor(
    private readonly database: DataSource,
    private readonly settings: Settings,
  ) {}

  @OnQuery(BankFeed)
  async feed(request: FeedRequest): Promise<FeedPage> {
    const { account } = request;
    const { manager } = this.database;
    const [ownerId, bankId] =
      'cardId' in account
        ? [account.cardId, (await manager.findOneBy(CardRow, { id: account.cardId }))?.bankId]
        : [account.merchantId, account.bankId];
    if (!bankId) return { error: 'The bank has no such card.', isUnknownAccount: true };

    const { isSandboxOn } = this.settings;
    const faults = (isSandboxOn && (await manager.findOneBy(BankRow, { id: bankId }))?.state.faults) || NO_FAULTS;
    const quirks = (isSandboxOn && (await manager.findOneBy(QuirksRow, { id: ownerId }))?.state) || NO_QUIRKS;
    if (quirks.answer === 'error' || fateOf(faults, Math.random()) !== 'answered')
      return { error: 'The bank is not answering.' };
    const page = await this.database.transaction('REPEATABLE READ', (snapshot) => readPage(snapshot, request, quirks));
    // A late answer tells of the account as it was when asked.
    await sleep(faults.latencyMs + quirks.latencyMs);
    return page;
  }
}
