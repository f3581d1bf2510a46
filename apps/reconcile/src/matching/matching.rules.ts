import type { ProcessorChoice, StoreProfile } from '@holdfast/contracts';
import { entryOf } from '@holdfast/ledger';
import { defineAggregate, defineJob, existing, schedule, type Command, type Effect } from '@holdfast/rules';
import { accountLinked, Accounts } from '../account/account.rules';
import { Breaks, review, subjectOf } from '../break/break.rules';
import { postAll } from '../feed/postings.rules';
import type { LedgerAccount } from '../ledger/chart.rules';
import {
  findingOf,
  isBalanced,
  isExplained,
  matchByAmount,
  totalOf,
  type Finding,
  type Match,
  type Position,
} from './position.rules';

/** How far matching has read. It never looks again at what lies behind, unless something new has the same reference. */
export interface Progress {
  /** Ledger entries posted up to this time. */
  readonly ledgerAt: string;
  /** For each account, a place in its change log. */
  readonly sequences: Readonly<Record<string, number>>;
}

export interface MatchingState extends Progress {
  readonly currency: string;
  readonly storeVersion: number;
  /** The store's account at each processor that it has used, and the one that it uses now. */
  readonly links: Readonly<Record<string, string>>;
  readonly accountId: string;
  readonly runs: number;
}

type MatchingEvent =
  | {
      type: 'ProcessorChosen';
      currency: string;
      storeVersion: number;
      links: MatchingState['links'];
      accountId: string;
    }
  | ({ type: 'MatchingRan'; matches: readonly Match[] } & Progress);

/** One stream for each store, under the store's id. */
export const Matchings = defineAggregate<MatchingState, MatchingEvent>({
  name: 'matching',
  table: 'matchings',
  evolve(state, event) {
    if (event.type === 'MatchingRan') {
      const { ledgerAt, sequences } = event;
      return { ...existing(state), ledgerAt, sequences, runs: existing(state).runs + 1 };
    }
    const { type, ...choice } = event;
    return { ledgerAt: '1970-01-01T00:00:00.000Z', sequences: {}, runs: 0, ...state, ...choice };
  },
  projections: [
    {
      // Only matches by amount and date. A match by reference can be seen again at any time, and is not stored.
      table: 'matches',
      key: ['transaction_id'],
      rows: (event, _state, { streamId }) =>
        event.type === 'MatchingRan'
          ? event.matches.map((match) => ({ transaction_id: match.transactionId, subject: subjectOf(streamId, match) }))
          : [],
    },
  ],
});

/** Keyed by the store's id. */
export const MatchStore = defineJob<null>('MatchStore');

function linkOf(processor: ProcessorChoice): string {
  return processor.type === 'bank' ? processor.bankId : processor.type;
}

/** Links the store's account at its processor. An earlier processor's account stays, for refunds and the last payout. */
export function followStore(store: StoreProfile, storeVersion: number, newAccountId: string): Command {
  const {
    id,
    currency,
    terms: { processor },
  } = store;
  const source = { type: 'processor', processor } as const;
  return {
    needs: [Matchings.byId(id)],
    decide(streams) {
      const matching = streams.get(Matchings, id);
      const known = matching?.links[linkOf(processor)];
      const isLate = matching !== undefined && matching.storeVersion >= storeVersion;
      if (isLate && known) return [];

      const links = { ...matching?.links, [linkOf(processor)]: known ?? newAccountId };
      const choice = isLate
        ? { storeVersion: matching.storeVersion, accountId: matching.accountId }
        : { storeVersion, accountId: known ?? newAccountId };
      const chosen = Matchings.append(id, { type: 'ProcessorChosen', currency, links, ...choice });
      const name = processor.type === 'stripe' ? 'Stripe balance' : 'Card settlement';
      if (!known) return [chosen, ...accountLinked(newAccountId, { name, currency, source, role: 'processor' })];
      const isSame = JSON.stringify(streams.get(Accounts, known)?.source) === JSON.stringify(source);
      return isSame ? [chosen] : [chosen, Accounts.append(known, { type: 'AccountUpdated', changes: { source } })];
    },
  };
}

/** What one run has read. */
export interface Survey {
  readonly runs: number;
  readonly progress: Progress;
  readonly hasMore: boolean;
  readonly positions: readonly Position[];
  /** Earlier breaks on payments, which may explain why a payout is off. */
  readonly known: readonly Finding[];
}

/** `breakIds` has an unused id for each position. */
export function judge(storeId: string, survey: Survey, breakIds: readonly string[]): Command {
  const { positions, matches } = matchByAmount(survey.positions);
  const seen = new Set(positions.map((position) => subjectOf(storeId, position)));
  const payments = [
    ...positions.filter((position) => position.leg === 'payment' && !isBalanced(position)).map(findingOf),
    ...survey.known.filter((finding) => !seen.has(subjectOf(storeId, finding))),
  ];
  const verdicts = positions.flatMap((position, at) => {
    const isAgreed = isBalanced(position) || (position.leg === 'payout' && isExplained(position, payments));
    const isEarly = [...position.expected, ...position.actual].some((item) => item.isEarly);
    if (isEarly && !isAgreed) return [];
    return [{ subject: subjectOf(storeId, position), finding: findingOf(position), isAgreed, id: breakIds[at]! }];
  });
  const arrived = positions.filter(
    (position) => position.leg === 'deposit' && position.expected[0]?.accountId && isBalanced(position),
  );

  return {
    needs: [
      Matchings.byId(storeId),
      ...verdicts.flatMap(({ subject, id }) => [Breaks.by('subject', subject), Breaks.fresh(id)]),
    ],
    decide(streams) {
      const { runs, currency, ledgerAt, sequences } = existing(streams.get(Matchings, storeId));
      const again = schedule(MatchStore, storeId, null);
      if (runs !== survey.runs) return [again];

      const deposits = arrived.map(({ reference, actual }) => ({
        source: `${storeId}:deposit:${reference}`,
        kind: 'deposit',
        entry: entryOf<LedgerAccount>(currency, {
          debit: 'bank',
          credit: 'payouts_in_transit',
          amount: totalOf(actual),
        }),
      }));
      const effects: Effect[] = [
        ...postAll(streams, deposits),
        ...verdicts.flatMap((verdict) =>
          review(streams.find(Breaks, 'subject', verdict.subject), verdict, { id: verdict.id, currency }),
        ),
      ];
      const hasMoved = JSON.stringify({ ledgerAt, sequences }) !== JSON.stringify(survey.progress);
      if (hasMoved || effects.length + matches.length > 0) {
        effects.push(Matchings.append(storeId, { type: 'MatchingRan', ...survey.progress, matches }));
      }
      return survey.hasMore ? [...effects, again] : effects;
    },
  };
}
