import { Notify } from '@holdfast/contracts';
import { schedule, send, type Command, type Effect } from '@holdfast/rules';
import { Accounts, CompareResult, tallyOf, type AccountState, type Result, type Tally } from '../account/account.rules';
import { MatchStore } from '../matching/matching.rules';
import { coverageAfter, statementApplied } from '../statement/statement.rules';
import type { TransactionChange } from '../transaction/transaction.rules';
import { considerAgain } from './poll.rules';
import { processorPostings } from './postings.rules';

const RIVAL_GRACE_MS = 1000;

/** The fence on fetching: of all answers to all polls, only the first to the poll in flight gets through. */
function awaits(account: AccountState, pollNumber: number): boolean {
  return account.poll?.number === pollNumber && account.results.length === 0;
}

export function receiveResult(id: string, result: Result): Command {
  return {
    needs: [Accounts.byId(id)],
    decide(streams) {
      const account = streams.get(Accounts, id);
      if (!account || !awaits(account, result.number)) return [];
      return [Accounts.append(id, { type: 'ResultReceived', result }), schedule(CompareResult, id, null)];
    },
  };
}

export function failPoll(id: string, pollNumber: number, error: string, jitter: number): Command {
  return {
    needs: [Accounts.byId(id)],
    decide(streams, nowMs) {
      const account = streams.get(Accounts, id);
      if (!account || !awaits(account, pollNumber)) return [];
      return [Accounts.append(id, { type: 'PollFailed', error }), considerAgain(account, nowMs, jitter)];
    },
  };
}

/** Changes, and the state of the account that they were worked out against. */
export interface Step {
  readonly resultNumber: number;
  readonly sequence: number;
  readonly changes: readonly TransactionChange[];
  /** Present on a result's last step. */
  readonly end?: { readonly withheld: number; readonly jitter: number };
}

/** The fence on comparing: changes hold only for the very rows that they were compared with. */
export function isCurrent(account: AccountState, { resultNumber, sequence }: Step): boolean {
  return account.results[0]?.number === resultNumber && account.sequence === sequence;
}

export function applyStep(id: string, step: Step): Command {
  return {
    needs: [Accounts.byId(id)],
    decide(streams, nowMs) {
      const account = streams.get(Accounts, id);
      if (!account?.results.length) return [];
      // Whoever got ahead may die, so what is then left is compared afresh.
      if (!isCurrent(account, step)) return [schedule(CompareResult, id, null, nowMs + RIVAL_GRACE_MS)];
      const { changes, end } = step;
      const effects = processorPostings(streams, account, changes);
      if (changes.length > 0) effects.push(Accounts.append(id, { type: 'TransactionsChanged', changes }));
      return end ? [...effects, ...finish(account, tallyOf(changes, account.tally), end, nowMs)] : effects;
    },
  };
}

function finish(
  account: AccountState,
  tally: Tally,
  { withheld, jitter }: NonNullable<Step['end']>,
  nowMs: number,
): Effect[] {
  const { id, poll } = account;
  const [result, next] = account.results;
  if (!result) return [];
  const covered = poll ? undefined : coverageAfter(account.covered, result.covers);
  const effects: Effect[] = [Accounts.append(id, { type: 'ResultApplied', withheld, covered })];
  if (tally.added + tally.modified + tally.removed > 0) {
    const data = { accountId: id, ...tally };
    effects.push(send(Notify, { type: 'transactions.updated', key: `${id}:${result.number}`, data }));
  }
  if (poll) effects.push(considerAgain(account, nowMs, jitter, result.cursor !== undefined));
  else effects.push(statementApplied(result, tally, withheld, account.published));
  if (next) effects.push(schedule(CompareResult, id, null));
  if (account.role) effects.push(schedule(MatchStore, account.storeId, null));
  return effects;
}
