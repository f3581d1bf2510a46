import { Runner } from '@holdfast/event-store';
import { found, pageBounds, pageOf, PageOf, PageQuery, Problem, Route, type Call, type Page } from '@holdfast/http-api';
import { Controller } from '@nestjs/common';
import { DateTime } from 'luxon';
import { DataSource } from 'typeorm';
import { CardRow } from '../card/card.entity';
import { sandboxChange } from '../sandbox-change';
import { SettlementRow } from '../settlement/settlement.entity';
import { BankTransaction, FeedFaults } from './feed.dto';
import { setQuirks } from './feed.rules';
import { Statement } from './statement';

@Controller()
export class FeedController {
  constructor(
    private readonly database: DataSource,
    private readonly runner: Runner,
  ) {}

  @Route('PUT', '/v1/sandbox/feed', {
    summary: 'Make the feed of a card or of a settlement account misbehave',
    description: 'It replaces all earlier faults of that feed, so an id alone heals it. No money moves.',
    access: 'admin',
    body: FeedFaults,
    returns: FeedFaults,
  })
  setFaults(call: Call<FeedFaults>): Promise<FeedFaults> {
    const { cardId, storeId, answer = 'normal', latencyMs = 0, ids = 'stable', rows = [] } = call.body;
    const quirks = { answer, latencyMs, ids, rows };
    const origin = call.origin(cardId ?? storeId ?? '');
    return sandboxChange(this.runner, setQuirks({ cardId, storeId }, quirks), origin, () => ({
      cardId,
      storeId,
      ...quirks,
    }));
  }

  @Route('GET', '/v1/bank/cards/:id/transactions', {
    summary: "List a card's transactions, from the bank's own ledger",
    access: 'admin',
    query: PageQuery,
    returns: PageOf(BankTransaction),
  })
  async ofCard({ id, query }: Call<undefined, PageQuery>): Promise<Page<BankTransaction>> {
    found(await this.database.manager.findOneBy(CardRow, { id }), 'card');
    return list(new Statement(this.database.manager, 'card', id), query);
  }

  @Route('GET', '/v1/bank/settlement-accounts/:id/transactions', {
    summary: "List a settlement account's transactions, from the bank's own ledger",
    access: 'admin',
    query: PageQuery,
    returns: PageOf(BankTransaction),
  })
  async ofSettlement({ id, query }: Call<undefined, PageQuery>): Promise<Page<BankTransaction>> {
    found(await this.database.manager.findOneBy(SettlementRow, { id }), 'settlement account');
    return list(new Statement(this.database.manager, 'settlement', id), query);
  }
}

async function list(statement: Statement, query: PageQuery): Promise<Page<BankTransaction>> {
  const { before, fetch } = pageBounds(query);
  const [time = 'infinity', id = ''] = before?.split(' ') ?? [];
  if (before !== undefined && !(/^2/.test(time) && DateTime.fromISO(time, { zone: 'utc' }).toISO() === time))
    throw Problem.invalid('cursor', 'must be the nextCursor of an earlier page');
  const lines = await statement.page('-infinity', [time, id], fetch);
  return pageOf(
    lines,
    query,
    ({ bookedAt, id }) => `${bookedAt} ${id}`,
    ({ payout, ...line }) => line,
  );
}
