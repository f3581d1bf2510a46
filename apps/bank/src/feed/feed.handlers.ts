import { BankFeed, type FeedPage } from '@holdfast/contracts';
import { OnQuery } from '@holdfast/messaging';
import { Settings } from '@holdfast/service-host';
import { Controller } from '@nestjs/common';
import { DateTime } from 'luxon';
import { setTimeout as sleep } from 'node:timers/promises';
import { DataSource, type EntityManager } from 'typeorm';
import { BankRow } from '../bank/bank.entity';
import { fateOf, NO_FAULTS } from '../bank/bank.rules';
import { CardRow } from '../card/card.entity';
import { SettlementRow } from '../settlement/settlement.entity';
import { settlementIdOf } from '../settlement/settlement.rules';
import { QuirksRow } from './feed.entity';
import { extraRows, NO_QUIRKS, rowsOf, type QuirksState } from './feed.rules';
import { Statement, type Place } from './statement';

const PAGE_LINES = 500;

type FeedRequest = NonNullable<typeof BankFeed.request>;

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
    if (!bankId) return { error: 'The bank has no such card.' };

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

/** Pages go back in time, so what is booked meanwhile disturbs neither them nor the total that the first one counted. */
async function readPage(
  snapshot: EntityManager,
  { account, from, to, cursor }: FeedRequest,
  quirks: QuirksState,
): Promise<FeedPage> {
  if (quirks.answer === 'empty') return { rows: [], nextCursor: null };
  const card = 'cardId' in account ? await snapshot.findOneBy(CardRow, { id: account.cardId }) : null;
  const settlement =
    'cardId' in account ? null : await snapshot.findOneBy(SettlementRow, { id: settlementIdOf(account) });
  const holder = card ?? settlement;
  if (!holder) return { rows: [], nextCursor: null, total: 0 };

  const statement = new Statement(snapshot, card ? 'card' : 'settlement', holder.id);
  const start = `${from}T00:00:00Z`;
  const end = DateTime.fromISO(to, { zone: 'utc' }).plus({ days: 1 }).toJSDate().toISOString();
  const extra = cursor
    ? []
    : extraRows(quirks, holder.state.currency, !card).filter(({ date }) => date >= from && date <= to);
  const [total, ...place] = cursor
    ? (JSON.parse(cursor) as [number, ...Place])
    : ([extra.length + (await statement.count(start, end, quirks.rows)), end, ''] as const);

  const lines = await statement.page(start, place, PAGE_LINES);
  const rows = [...extra, ...lines.flatMap((line) => rowsOf(line, quirks, settlement?.state))];
  if (quirks.answer === 'cut_short') return { rows: rows.slice(0, rows.length >> 1), nextCursor: null, total };
  const last = lines[PAGE_LINES - 1];
  return { rows, nextCursor: last ? JSON.stringify([total, last.bookedAt, last.id]) : null, total };
}
