import { notFound, refuse, schedule, type Command, type Effect } from '@holdfast/rules';
import { Accounts, ConsiderPoll, FetchFeed, type AccountState, type Poll } from '../account/account.rules';
import { addDays, dayOf } from '../transaction/transaction.rules';

const LONGEST_PAUSE_MS = 5 * 60_000;
const LONGEST_BACKOFF_MS = 30 * 60_000;
/** How far back a card's first poll reads. */
const HISTORY_DAYS = 90;
/** How late a bank may book or change a row, and still be noticed. */
const LOOK_BACK_DAYS = 7;

/** What the scheduler has read beside the account. */
export interface PollHints {
  /** From 0 to 1, so that accounts drift apart. */
  readonly jitter: number;
  /** No poll was due, so the other hints were not read. */
  readonly isEarly?: boolean;
  readonly oldestPending?: string;
  /** The ledger or the account has something that matching can only judge after another poll. */
  readonly isAwaited?: boolean;
  /** The window holds too many rows to be read again as a whole. */
  readonly isBusy?: boolean;
}

/** Stripe limits the rate of requests, and never takes a balance transaction back. */
function isStripe({ source }: AccountState): boolean {
  return source.type === 'processor' && source.processor.type === 'stripe';
}

function shortestPauseMs(account: AccountState): number {
  return isStripe(account) ? 60_000 : 10_000;
}

/** An account is polled less often the longer it has been quiet, and the more polls have failed. */
export function pauseMs(account: AccountState, isAwaited = false): number {
  const { failures, endedAt = account.createdAt, changedAt = account.createdAt } = account;
  const shortestMs = shortestPauseMs(account);
  if (failures > 0) return Math.min((shortestMs / 2) * 2 ** (failures - 1), LONGEST_BACKOFF_MS);
  const quietMs = isAwaited ? 0 : Date.parse(endedAt) - Date.parse(changedAt);
  return Math.min(Math.max(shortestMs, quietMs / 4), LONGEST_PAUSE_MS);
}

/** The dates that a whole reading of the feed asks for. */
export function sweepOf(account: AccountState, nowMs: number, oldestPending?: string): Poll['window'] {
  const opening = openingDay(account);
  const recent = account.sweptAt ? addDays(account.sweptAt.slice(0, 10), -LOOK_BACK_DAYS) : opening;
  const from = oldestPending && oldestPending < recent ? oldestPending : recent < opening ? opening : recent;
  return { from, to: addDays(dayOf(nowMs), LOOK_BACK_DAYS) };
}

function openingDay({ createdAt, source }: AccountState): string {
  // The store may have traded for a while before word of it came.
  if (source.type === 'processor') return dayOf(Date.parse(createdAt) - 3_600_000);
  return addDays(createdAt.slice(0, 10), -HISTORY_DAYS);
}

function nextPoll(account: AccountState, nowMs: number, { oldestPending, isBusy }: PollHints): Poll {
  const { refresh, unfinished, checkpoint, sweptAt, source } = account;
  const number = account.numbered + 1;
  if (unfinished) return { ...unfinished, number };
  const sweep = sweepOf(account, nowMs, oldestPending);
  // Only a whole reading shows what is gone, but it costs the whole window. So a settlement feed gets one a day.
  const wantsSweep = source.type === 'bank' || refresh || oldestPending || sweptAt?.slice(0, 10) !== dayOf(nowMs);
  const isSweep = checkpoint === undefined || (wantsSweep && !isBusy && !isStripe(account));
  const window = isSweep ? sweep : { from: openingDay(account), to: sweep.to, since: checkpoint };
  return { number, window, startedAt: new Date(nowMs).toISOString(), isRefresh: refresh && true, ...refresh };
}

/** The scheduler's next look at an account whose poll has ended. */
export function considerAgain(account: AccountState, nowMs: number, jitter: number, isUrgent = false): Effect {
  const dueAtMs = nowMs + shortestPauseMs(account) * (0.5 + jitter / 2);
  return schedule(ConsiderPoll, account.id, null, isUrgent || account.refresh ? undefined : dueAtMs);
}

export function isPollDue(account: AccountState, nowMs: number, isAwaited?: boolean): boolean {
  if (account.refresh || account.unfinished || !account.endedAt) return true;
  return nowMs >= Date.parse(account.endedAt) + pauseMs(account, isAwaited);
}

/** Only this starts a poll, and never while another is in flight. */
export function considerPoll(id: string, hints: PollHints): Command {
  return {
    needs: [Accounts.byId(id)],
    decide(streams, nowMs) {
      const account = streams.get(Accounts, id);
      if (!account) return [];
      if (hints.isEarly && !account.poll)
        return [considerAgain(account, nowMs, hints.jitter, Boolean(account.unfinished))];
      // The job stays through a poll, so that no race between replicas can leave an account without one.
      const later = considerAgain({ ...account, refresh: undefined }, nowMs, hints.jitter);
      if (account.poll || !isPollDue(account, nowMs, hints.isAwaited)) return [later];
      const poll = nextPoll(account, nowMs, hints);
      return [Accounts.append(id, { type: 'PollStarted', poll }), schedule(FetchFeed, id, poll), later];
    },
  };
}

export function requestRefresh(id: string, mayRemoveMany?: boolean): Command {
  return {
    needs: [Accounts.byId(id)],
    decide(streams) {
      const account = streams.get(Accounts, id);
      if (!account) return notFound('account');
      if (account.source.type === 'statements') {
        return refuse(
          'conflict',
          'account_has_no_feed',
          'This account is fed by statements, so there is nothing to poll.',
        );
      }
      return [Accounts.append(id, { type: 'RefreshRequested', mayRemoveMany }), schedule(ConsiderPoll, id, null)];
    },
  };
}

/** A poll that was already running may have missed what the caller wants to see, so it does not count. */
export function isRefreshing({ refresh, poll, unfinished }: AccountState): boolean {
  return Boolean(refresh ?? poll?.isRefresh ?? unfinished?.isRefresh);
}
