import type { FeedWindow, ProcessorChoice } from '@holdfast/contracts';
import { defineAggregate, defineJob, existing, schedule, type Effect, type Row } from '@holdfast/rules';
import type { Claims, DateRange } from '../transaction/compare.rules';
import type { TransactionChange } from '../transaction/transaction.rules';

export type AccountSource =
  | { readonly type: 'statements' }
  | { readonly type: 'bank'; readonly cardId: string }
  | { readonly type: 'processor'; readonly processor: ProcessorChoice };

/** The store's account at its processor is matched with the ledger, and a `settlement` account with its payouts. */
export type AccountRole = 'processor' | 'settlement';

export interface AccountTerms {
  readonly name: string;
  readonly currency: string;
  readonly source: AccountSource;
  readonly role?: AccountRole;
}

export interface Poll {
  readonly number: number;
  readonly window: FeedWindow & { readonly since?: string };
  /** For a poll that carries on from another, that one's start. */
  readonly startedAt: string;
  readonly isRefresh?: boolean;
  readonly mayRemoveMany?: boolean;
}

/** Rows that wait, under `id`, to be compared with the account's. */
export interface Result extends Claims {
  readonly id: string;
  readonly number: number;
  readonly rowCount: number;
  /** Where the next poll goes on: `cursor` within this window, or else `checkpoint`. */
  readonly cursor?: string;
  readonly checkpoint?: string;
  /** In place of rows: the stretch of the change log whose added rows are to be taken back. */
  readonly undoes?: Stretch;
}

export interface Stretch {
  readonly after: number;
  readonly last: number;
}

export interface Tally {
  readonly added: number;
  readonly modified: number;
  readonly removed: number;
}

export interface AccountState extends AccountTerms {
  readonly id: string;
  readonly storeId: string;
  readonly createdAt: string;
  readonly createdBy?: string;
  /** The last number given to a poll or a statement. */
  readonly numbered: number;
  /** In flight, from its start until its result is applied. */
  readonly poll?: Poll;
  /** Applied one at a time, in this order. */
  readonly results: readonly Result[];
  /** What the first of the results has changed so far. */
  readonly tally: Tally;
  /** The length of the change log. */
  readonly sequence: number;
  /** How much of the change log belongs to results that are wholly applied. Readers see no further. */
  readonly published: number;
  readonly refresh?: { readonly mayRemoveMany?: boolean };
  readonly unfinished?: Poll;
  readonly checkpoint?: string;
  /** The start of the last poll that reached the end of the feed, and of the last that read its whole window. */
  readonly polledAt?: string;
  readonly sweptAt?: string;
  readonly changedAt?: string;
  readonly endedAt?: string;
  readonly failures: number;
  readonly error?: string;
  readonly withheld: number;
  /** The dates that statements have covered. */
  readonly covered: readonly DateRange[];
  /** When the latest of its statements was made. */
  readonly asOf?: string;
  /** The account's number in its statements. */
  readonly bankAccount?: string;
}

export type AccountEvent =
  | ({ type: 'AccountLinked' } & AccountTerms)
  | { type: 'AccountUpdated'; changes: Partial<AccountTerms> }
  | { type: 'RefreshRequested'; mayRemoveMany?: boolean }
  | { type: 'PollStarted'; poll: Poll }
  | { type: 'PollFailed'; error: string }
  | { type: 'ResultReceived'; result: Result; bankAccount?: string }
  | { type: 'TransactionsChanged'; changes: readonly TransactionChange[] }
  | { type: 'ResultApplied'; withheld: number; covered?: readonly DateRange[] };

const NOTHING: Tally = { added: 0, modified: 0, removed: 0 };

/** One stream holds all that happens to an account, so its version is the lock on its transactions. */
export const Accounts = defineAggregate<AccountState, AccountEvent>({
  name: 'account',
  table: 'accounts',
  evolve(state, event, { streamId: id, storeId, actor, time }) {
    if (event.type === 'AccountLinked') {
      const { type, ...terms } = event;
      const counts = { numbered: 0, sequence: 0, published: 0, failures: 0, withheld: 0, tally: NOTHING };
      const createdBy = terms.source.type === 'processor' ? undefined : (actor ?? undefined);
      return { ...terms, ...counts, id, storeId: storeId ?? '', createdAt: time, createdBy, results: [], covered: [] };
    }
    const account = existing(state);
    switch (event.type) {
      case 'AccountUpdated':
        return { ...account, ...event.changes };
      case 'RefreshRequested':
        return { ...account, refresh: { mayRemoveMany: event.mayRemoveMany || account.refresh?.mayRemoveMany } };
      case 'PollStarted': {
        const refresh = account.unfinished ? account.refresh : undefined;
        return { ...account, poll: event.poll, numbered: event.poll.number, refresh, unfinished: undefined };
      }
      case 'PollFailed':
        return { ...account, poll: undefined, failures: account.failures + 1, error: event.error, endedAt: time };
      case 'ResultReceived': {
        const { result, bankAccount = account.bankAccount } = event;
        const asOf = result.undoes ? undefined : result.outdated ? account.asOf : (result.asOf ?? account.asOf);
        return { ...account, numbered: result.number, results: [...account.results, result], bankAccount, asOf };
      }
      case 'TransactionsChanged': {
        const sequence = account.sequence + event.changes.length;
        return { ...account, sequence, tally: tallyOf(event.changes, account.tally), changedAt: time };
      }
      case 'ResultApplied': {
        const [result, ...results] = account.results;
        const { covered = account.covered } = event;
        const withheld = existing(result).covers.length > 0 ? event.withheld : account.withheld;
        const applied = { ...account, results, tally: NOTHING, published: account.sequence, covered, withheld };
        return account.poll ? afterPoll(applied, account.poll, existing(result), time) : applied;
      }
    }
  },
  inFlight: ({ results }) => results.some(({ rowCount }) => rowCount > 0),
  isAwaited: ({ poll }) => !poll,
  projections: [
    {
      table: 'transactions',
      key: ['account_id', 'number'],
      rows: (event, { id }, { time }) =>
        event.type === 'TransactionsChanged' ? event.changes.map((change) => transactionRow(id, change, time)) : [],
    },
    {
      // The change log is these events themselves. This finds the one that holds a place in it.
      table: 'change_log',
      rows: (event, { id, sequence }, { version }) =>
        event.type === 'TransactionsChanged' ? [{ account_id: id, last_sequence: sequence, version }] : [],
    },
  ],
});

function afterPoll(account: AccountState, poll: Poll, { cursor, checkpoint }: Result, time: string): AccountState {
  const ended = { ...account, poll: undefined, failures: 0, error: undefined, endedAt: time };
  if (cursor !== undefined) return { ...ended, unfinished: { ...poll, window: { ...poll.window, cursor } } };
  const sweptAt = poll.window.since === undefined ? poll.startedAt : account.sweptAt;
  return { ...ended, polledAt: poll.startedAt, sweptAt, checkpoint: checkpoint ?? account.checkpoint };
}

export function tallyOf(changes: readonly TransactionChange[], earlier: Tally): Tally {
  const tally = { ...earlier };
  for (const { change } of changes) tally[change]++;
  return tally;
}

function transactionRow(accountId: string, { change, row }: TransactionChange, time: string): Row {
  return {
    account_id: accountId,
    number: row.number,
    amount: row.amount,
    date: row.date,
    description: row.description,
    pending: row.pending,
    is_removed: change === 'removed',
    changed_at: time,
    bank_id: row.bankId ?? null,
    kind: row.kind ?? null,
    reference: row.reference ?? null,
    payout_id: row.payoutId ?? null,
    pending_number: row.pendingNumber ?? null,
    format: row.format ?? null,
    as_of: row.asOf ?? null,
  };
}

/** The three stages. Each is keyed by the account's id. */
export const ConsiderPoll = defineJob<null>('ConsiderPoll');
export const FetchFeed = defineJob<Poll>('FetchFeed');
export const CompareResult = defineJob<null>('CompareResult');

export function accountLinked(id: string, terms: AccountTerms): Effect[] {
  const linked = Accounts.append(id, { type: 'AccountLinked', ...terms });
  return terms.source.type === 'statements' ? [linked] : [linked, schedule(ConsiderPoll, id, null)];
}
