import { Notify } from '@holdfast/contracts';
import { entryFromPostings, type Posting } from '@holdfast/ledger';
import {
  defineAggregate,
  existing,
  invalidField,
  notFound,
  refuse,
  send,
  type Command,
  type Effect,
} from '@holdfast/rules';
import { GIFT_LIABILITIES, type LedgerAccount } from '../ledger/chart.rules';
import { postOnce } from '../ledger/entry.rules';
import type { Finding, Position } from '../matching/position.rules';

/** `closed`: the two sides came to agree. `resolved`: a person accepted the difference. */
export const BREAK_STATUSES = ['open', 'closed', 'resolved'] as const;
export type BreakStatus = (typeof BREAK_STATUSES)[number];

export interface BreakState extends Finding {
  readonly id: string;
  readonly storeId: string;
  readonly currency: string;
  readonly status: BreakStatus;
  readonly createdAt: string;
  readonly closedAt?: string;
  readonly note?: string;
  readonly entryId?: string;
  readonly resolvedBy?: string;
  /** The facts have changed since it was resolved. */
  readonly isOutdated?: boolean;
}

type BreakEvent =
  | { type: 'BreakOpened'; finding: Finding; currency: string }
  | { type: 'BreakChanged'; finding: Finding }
  | { type: 'BreakClosed' }
  | { type: 'BreakResolved'; note: string; entryId?: string }
  | { type: 'ResolutionOutdated' };

export function subjectOf(storeId: string, { leg, reference }: Pick<Position, 'leg' | 'reference'>): string {
  return `${storeId} ${leg} ${reference}`;
}

export const Breaks = defineAggregate<BreakState, BreakEvent>({
  name: 'break',
  table: 'breaks',
  evolve(state, event, { streamId: id, storeId, actor, time }) {
    switch (event.type) {
      case 'BreakOpened':
        return {
          ...event.finding,
          id,
          storeId: storeId ?? '',
          currency: event.currency,
          status: 'open',
          createdAt: time,
        };
      case 'BreakChanged':
        return { ...existing(state), ...event.finding };
      case 'BreakClosed':
        return { ...existing(state), status: 'closed', closedAt: time };
      case 'BreakResolved': {
        const { note, entryId } = event;
        return {
          ...existing(state),
          status: 'resolved',
          closedAt: time,
          note,
          entryId,
          resolvedBy: actor ?? undefined,
        };
      }
      case 'ResolutionOutdated':
        return { ...existing(state), isOutdated: true };
    }
  },
  columns: ({ status, leg, reason, reference, expected, accountId }) => ({
    status,
    leg,
    reason,
    reference,
    expected,
    account_id: accountId ?? null,
  }),
  // A subject has one break at a time. A resolved one keeps it, so that the same difference is not reported again.
  lookups: (state) => ({
    subject: state.status === 'closed' || state.isOutdated ? null : subjectOf(state.storeId, state),
  }),
});

function notify(
  type: 'break.opened' | 'break.closed',
  about: Finding & Pick<BreakState, 'id' | 'currency' | 'status'>,
): Effect {
  const { id, status, leg, reason, reference, expected, actual, currency, date, accountId } = about;
  const data = {
    id,
    status,
    leg,
    reason,
    reference,
    amount: actual - expected,
    expected,
    actual,
    currency,
    date,
    accountId,
  };
  return send(Notify, { type, key: `${id}:${type}`, data });
}

/** Brings a subject's break into line with what matching has found there. */
export function review(
  current: BreakState | undefined,
  { finding, isAgreed }: { finding: Finding; isAgreed: boolean },
  fresh: { id: string; currency: string },
): Effect[] {
  const open = (finding: Finding) => [
    Breaks.append(fresh.id, { type: 'BreakOpened', finding, currency: fresh.currency }),
    notify('break.opened', { ...finding, ...fresh, status: 'open' }),
  ];
  if (!current) return isAgreed ? [] : open(finding);
  const isSame = finding.actual - finding.expected === current.actual - current.expected;

  if (current.status === 'resolved') {
    if (isSame) return [];
    const outdated = Breaks.append(current.id, { type: 'ResolutionOutdated' });
    // The late side has come after all, so the correcting entry now counts the money twice.
    if (current.entryId) return [outdated, ...open({ ...finding, date: current.date, reason: 'correction_outdated' })];
    return isAgreed ? [outdated] : [outdated, ...open(finding)];
  }
  if (current.reason === 'correction_outdated') return [];
  if (isAgreed)
    return [
      Breaks.append(current.id, { type: 'BreakClosed' }),
      notify('break.closed', { ...current, status: 'closed' }),
    ];
  return isSame && finding.payoutId === current.payoutId
    ? []
    : [Breaks.append(current.id, { type: 'BreakChanged', finding })];
}

export function resolveBreak(id: string, note: string, postings: readonly Posting<LedgerAccount>[] = []): Command {
  return {
    needs: [Breaks.byId(id)],
    decide(streams) {
      const state = streams.get(Breaks, id);
      if (!state) return notFound('break');
      if (state.status !== 'open')
        return refuse('conflict', 'break_not_open', `This break is already ${state.status}.`);
      if (postings.some(({ account }) => GIFT_LIABILITIES.includes(account))) {
        return invalidField('postings', 'may not change what is owed on gift cards: adjust the gift card instead');
      }
      const entry = entryFromPostings(state.currency, postings);
      if (!entry) return invalidField('postings', 'must sum to zero');
      const source = `${id}:correction`;
      const posted = postOnce(streams, source, entry, { kind: 'correction', note });
      return [
        Breaks.append(id, { type: 'BreakResolved', note, entryId: posted.length > 0 ? source : undefined }),
        ...posted,
        notify('break.closed', { ...state, status: 'resolved' }),
      ];
    },
  };
}
