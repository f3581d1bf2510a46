import { repeat, Runner, type JobRun, type Origin } from '@holdfast/event-store';
import { OnJob } from '@holdfast/messaging';
import { existing, type Command } from '@holdfast/rules';
import { metrics } from '@holdfast/telemetry';
import { Controller, type OnApplicationBootstrap } from '@nestjs/common';
import { Counter } from 'prom-client';
import { DataSource } from 'typeorm';
import { AccountRow } from '../account/account.entity';
import {
  Accounts,
  CompareResult,
  ConsiderPoll,
  FetchFeed,
  type AccountState,
  type Poll,
} from '../account/account.rules';
import { MatchingReader } from '../matching/matching-reader';
import { compare, takeBack } from '../transaction/compare.rules';
import { TransactionStore } from '../transaction/transaction-store';
import { FeedReader, MAX_RESULT_ROWS } from './feed-reader';
import { considerPoll, isPollDue, sweepOf } from './poll.rules';
import { applyStep, failPoll, isCurrent, receiveResult, type Step } from './result.rules';
import { StagedRows } from './staged-rows';

/** A larger result takes several commits, so that the ledger's own are never held up for long. */
const CHANGES_PER_COMMIT = 2000;

const polls = new Counter({
  name: 'holdfast_feed_polls_total',
  help: 'Polls of bank feeds, by outcome.',
  labelNames: ['outcome'],
  registers: [metrics],
});

/** The three stages: schedule, fetch and compare. */
@Controller()
export class FeedHandlers implements OnApplicationBootstrap {
  constructor(
    private readonly database: DataSource,
    private readonly runner: Runner,
    private readonly feeds: FeedReader,
    private readonly staged: StagedRows,
    private readonly transactions: TransactionStore,
    private readonly matching: MatchingReader,
  ) {}

  onApplicationBootstrap(): void {
    repeat('dropping staged rows', 10 * 60_000, () => this.staged.dropOrphans());
  }

  @OnJob(ConsiderPoll, { concurrency: 20 })
  async schedule(_: null, { key: id }: JobRun): Promise<Command> {
    const account = await this.account(id);
    const jitter = Math.random();
    const isAwaited = account.role === 'processor' && (await this.matching.awaitsPoll(account));
    // A refresh may arrive before this command is decided, and must not start a poll that lacks the other hints.
    if (account.poll || !isPollDue(account, Date.now(), isAwaited)) return considerPoll(id, { jitter, isEarly: true });
    const oldestPending = await this.transactions.oldestPending(id);
    const { from } = sweepOf(account, Date.now(), oldestPending);
    const isBusy =
      account.sequence > MAX_RESULT_ROWS && (await this.transactions.hasMoreThan(MAX_RESULT_ROWS, id, from));
    return considerPoll(id, { jitter, isAwaited, oldestPending, isBusy });
  }

  @OnJob(FetchFeed, { concurrency: 20 })
  async fetch(poll: Poll, { key: id }: JobRun): Promise<Command> {
    const result = await this.feeds.fetch(await this.account(id), poll);
    polls.inc({ outcome: 'error' in result ? 'failed' : 'fetched' });
    return 'error' in result ? failPoll(id, poll.number, result.error, Math.random()) : receiveResult(id, result);
  }

  /** After a crash this compares again, and finds only the changes that are still to be made. */
  @OnJob(CompareResult, { concurrency: 3 })
  async compare(_: null, { key: id, origin }: JobRun): Promise<Command | undefined> {
    const account = await this.account(id);
    const [result] = account.results;
    if (!result) return undefined;
    const rows = result.rowCount > 0 ? await this.staged.take(result.id) : [];
    if (rows.length !== result.rowCount)
      throw new Error(`${result.id} lacks its rows; another worker may have applied it`);
    const { undoes } = result;
    const { changes, withheld } = undoes
      ? takeBack(await this.transactions.select(id, 'number > $2 AND number <= $3', undoes.after, undoes.last))
      : compare(await this.transactions.facing(id, rows, result), rows, result, account.sequence);

    let done = 0;
    do {
      const step = {
        resultNumber: result.number,
        sequence: account.sequence + done,
        changes: changes.slice(done, (done += CHANGES_PER_COMMIT)),
        end: done >= changes.length ? { withheld, jitter: Math.random() } : undefined,
      };
      // Each step rests on those before it, so the first that meets the fence ends the run.
      if (!(await this.commit(id, step, origin))) return undefined;
    } while (done < changes.length);
    if (rows.length > 0) await this.staged.drop(result.id);
    return undefined;
  }

  private async commit(id: string, step: Step, origin: Origin): Promise<boolean> {
    const command = applyStep(id, step);
    let hasPassed = false;
    const decide: Command['decide'] = (streams, nowMs) => {
      hasPassed = isCurrent(existing(streams.get(Accounts, id)), step);
      return command.decide(streams, nowMs);
    };
    await this.runner.run({ ...command, decide }, origin);
    return hasPassed;
  }

  private async account(id: string): Promise<AccountState> {
    return (await this.database.manager.findOneByOrFail(AccountRow, { id })).state;
  }
}
