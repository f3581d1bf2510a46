import { defineAggregate, existing, notFound, refuse, schedule, type Command, type Effect } from '@holdfast/rules';
import { Accounts, CompareResult, type Result, type Tally } from '../account/account.rules';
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

type Outcome = Tally & { readonly unchanged: number; readonly withheld: number };

export interface StatementState extends StatementFacts {
  readonly id: string;
  readonly createdAt: string;
  readonly createdBy?: string;
  readonly outcome?: Outcome;
}

type StatementEvent = ({ type: 'StatementReceived' } & StatementFacts) | ({ type: 'StatementApplied' } & Outcome);

export const Statements = defineAggregate<StatementState, StatementEvent>({
  name: 'statement',
  table: 'statements',
  evolve(statement, event, { streamId, time, actor }) {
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
      const numbered = { ...result, number: account.numbered + 1 };
      return [
        Statements.append(result.id, { type: 'StatementReceived', ...facts }),
        Accounts.append(accountId, { type: 'ResultReceived', result: numbered, bankAccount: bank.account }),
        ...(account.results.length === 0 ? [schedule(CompareResult, accountId, null)] : []),
      ];
    },
  };
}

export function statementApplied({ id, rowCount }: Result, tally: Tally, withheld: number): Effect {
  const unchanged = rowCount - tally.added - tally.modified;
  return Statements.append(id, { type: 'StatementApplied', ...tally, unchanged, withheld });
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
