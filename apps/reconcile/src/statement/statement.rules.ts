import { defineAggregate, existing, notFound, refuse, schedule, type Command, type Effect } from '@holdfast/rules';
import {
  Accounts,
  CompareResult,
  type AccountState,
  type Result,
  type Stretch,
  type Tally,
} from '../account/account.rules';
import type { DateRange } from '../transaction/compare.rules';
import { addDays } from '../transaction/transaction.rules';

const MAX_WAITING_STATEMENTS = 50;

export interface StatementFacts {
  readonly accountId: string;
  readonly format: string;
  readonly count: number;
  readonly from?: string;
  readonly to?: string;
  readonly opening?: number;
  readonly closing?: number;
}

type Outcome = Tally & { readonly unchanged: number; readonly withheld: number; readonly stretch: Stretch };

export interface StatementState extends StatementFacts {
  readonly id: string;
  readonly createdAt: string;
  readonly createdBy?: string;
  readonly outcome?: Outcome;
  readonly undone?: { readonly removed: number; readonly at: string };
}

type StatementEvent =
  | ({ type: 'StatementReceived' } & StatementFacts)
  | ({ type: 'StatementApplied' } & Outcome)
  | { type: 'StatementUndone'; removed: number };

export const Statements = defineAggregate<StatementState, StatementEvent>({
  name: 'statement',
  table: 'statements',
  evolve(statement, event, { streamId, time, actor }) {
    if (event.type === 'StatementUndone')
      return { ...existing(statement), undone: { removed: event.removed, at: time } };
    if (event.type === 'StatementApplied') {
      const { type, ...outcome } = event;
      return { ...existing(statement), outcome };
    }
    const { type, ...facts } = event;
    return { ...facts, id: streamId, createdAt: time, createdBy: actor ?? undefined };
  },
  columns: ({ accountId }) => ({ account_id: accountId }),
  isAwaited: ({ outcome }) => outcome !== undefined,
});

/** Formats write one account's number with or without its bank's code, so two agree if they share its last digits. */
export function isSameBankAccount(one: string, other: string): boolean {
  const digitsOf = (text: string) => text.replace(/\D/g, '');
  const holdsEndOf = (a: string, b: string) => digitsOf(a).includes(digitsOf(b).slice(-4));
  return holdsEndOf(one, other) || holdsEndOf(other, one);
}

/** Queues a statement whose rows are staged under the result's id. From this commit on, it will be applied in full. */
export function receiveStatement(
  facts: StatementFacts,
  result: Omit<Result, 'number'>,
  bank: { readonly account?: string; readonly isChosen: boolean },
): Command {
  const { accountId } = facts;
  return {
    needs: [Accounts.byId(accountId), Statements.fresh(result.id)],
    decide(streams) {
      const account = streams.get(Accounts, accountId);
      if (!account) return notFound('account');
      const known = account.bankAccount;
      if (known && bank.account && !bank.isChosen && !isSameBankAccount(known, bank.account)) {
        const detail = `The file is for bank account ${bank.account}, and earlier ones were for ${known}. If it does belong here, give account=${bank.account}.`;
        return refuse('unprocessable', 'statement_for_other_account', detail, { hint: 'account' });
      }
      if (account.results.length >= MAX_WAITING_STATEMENTS) {
        return refuse('throttled', 'too_many_statements', 'Earlier statements are still being applied.', {
          retryAfterSeconds: 5,
        });
      }
      const isOutdated = result.asOf !== undefined && account.asOf !== undefined && result.asOf < account.asOf;
      const outdated = isOutdated
        ? coverageAfter(account.covered, ...account.results.map(({ covers }) => covers))
        : undefined;
      return [
        Statements.append(result.id, { type: 'StatementReceived', ...facts }),
        ...enqueue(account, { ...result, outdated }, bank.account),
      ];
    },
  };
}

/** For a file that was imported into the wrong account, or with a wrong hint. */
export function undoStatement(accountId: string, id: string): Command {
  return {
    needs: [Accounts.byId(accountId), Statements.byId(id)],
    decide(streams) {
      const [account, statement] = [streams.get(Accounts, accountId), streams.get(Statements, id)];
      if (!account || statement?.accountId !== accountId) return notFound('statement');
      if (!statement.outcome)
        return refuse('conflict', 'statement_not_applied', 'The statement is still being applied.');
      if (statement.undone || account.results.some((result) => result.id === id)) return [];
      return enqueue(account, { id, rowCount: 0, covers: [], undoes: statement.outcome.stretch });
    },
  };
}

function enqueue(
  { id, numbered, results }: AccountState,
  result: Omit<Result, 'number'>,
  bankAccount?: string,
): Effect[] {
  const received = Accounts.append(id, {
    type: 'ResultReceived',
    result: { ...result, number: numbered + 1 },
    bankAccount,
  });
  return results.length === 0 ? [received, schedule(CompareResult, id, null)] : [received];
}

/** `after` is where the change log stood before the statement. */
export function statementApplied(
  { id, rowCount, undoes }: Result,
  tally: Tally,
  withheld: number,
  after: number,
): Effect {
  const { added, modified, removed } = tally;
  if (undoes) return Statements.append(id, { type: 'StatementUndone', removed });
  const stretch = { after, last: after + added + modified + removed };
  return Statements.append(id, {
    type: 'StatementApplied',
    ...tally,
    unchanged: rowCount - added - modified,
    withheld,
    stretch,
  });
}

/** Joins ranges that overlap or touch. */
export function coverageAfter(...lists: (readonly DateRange[])[]): DateRange[] {
  const joined: DateRange[] = [];
  for (const range of lists.flat().sort((a, b) => a.from.localeCompare(b.from))) {
    const last = joined.at(-1);
    if (!last || addDays(last.to, 1) < range.from) joined.push(range);
    else if (last.to < range.to) joined[joined.length - 1] = { from: last.from, to: range.to };
  }
  return joined;
}
