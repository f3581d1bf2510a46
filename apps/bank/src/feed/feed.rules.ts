import type { FeedRow } from '@holdfast/contracts';
import { defineAggregate, invalidField, type Command } from '@holdfast/rules';
import { Cards } from '../card/card.rules';
import type { EntryKind } from '../ledger/ledger.rules';
import { payoutIdOf, type SettlementState } from '../settlement/settlement.rules';

export const FEED_ANSWERS = ['normal', 'error', 'empty', 'cut_short'] as const;
export const FEED_IDS = ['stable', 'new_on_posting', 'none'] as const;
export const ROW_FAULTS = ['missing', 'duplicate', 'amount', 'extra'] as const;

export interface RowFault {
  readonly reference: string;
  readonly fault: (typeof ROW_FAULTS)[number];
  readonly amount?: number;
}

/** How the feed of one card, or of one store's settlement account, departs from the bank's ledger. */
export interface Quirks {
  readonly answer: (typeof FEED_ANSWERS)[number];
  readonly latencyMs: number;
  readonly ids: (typeof FEED_IDS)[number];
  readonly rows: readonly RowFault[];
}

export interface QuirksState extends Quirks {
  /** Its date is that of the extra rows. */
  readonly setAt: string;
}

export const NO_QUIRKS: QuirksState = { answer: 'normal', latencyMs: 0, ids: 'stable', rows: [], setAt: '' };

export const Feeds = defineAggregate<QuirksState, { type: 'FeedFaultsSet' } & Quirks>({
  name: 'feed',
  table: 'feeds',
  evolve: (_before, { type, ...quirks }, { time }) => ({ ...quirks, setAt: time }),
});

export function setQuirks({ cardId, storeId }: { cardId?: string; storeId?: string }, quirks: Quirks): Command {
  return {
    decide(streams) {
      const id = cardId ?? storeId;
      if (id === undefined || (cardId && storeId))
        return invalidField('cardId', 'or storeId must be given, and not both');
      if (cardId && !streams.get(Cards, cardId)) return invalidField('cardId', 'names no card');
      for (const [index, { reference, fault, amount }] of quirks.rows.entries()) {
        if ((fault === 'amount' || fault === 'extra') && !amount)
          return invalidField(`rows[${index}].amount`, `is required with the fault ${fault}, and must not be 0`);
        if (quirks.rows.findIndex((row) => row.reference === reference) < index)
          return invalidField(`rows[${index}].reference`, 'is named twice');
      }
      return [Feeds.append(id, { type: 'FeedFaultsSet', ...quirks })];
    },
  };
}

/** A line of an account's statement, as the bank has it. */
export interface Line {
  readonly id: string;
  readonly kind: EntryKind;
  readonly bookedAt: string;
  readonly amount: number;
  readonly currency: string;
  readonly description: string;
  readonly pending: boolean;
  readonly payout: number | null;
}

function settlementFacts({ id, kind, payout }: Line, account: SettlementState): Partial<FeedRow> {
  const payoutId = payout !== null && payout < account.nextPayout ? payoutIdOf(account.id, payout) : undefined;
  if (kind === 'reversal') return { kind: 'refund', reference: id.slice(0, id.indexOf(':')), payoutId };
  return { kind: kind as FeedRow['kind'], reference: id, payoutId };
}

/** What the feed shows for one line: itself, nothing, or more. */
export function rowsOf(line: Line, { ids, rows }: Quirks, account?: SettlementState): FeedRow[] {
  const { id, amount, currency, description, pending } = line;
  const planted = rows.find(({ reference, fault }) => reference === id && fault !== 'extra');
  if (planted?.fault === 'missing') return [];
  const copies = planted?.fault === 'duplicate' ? [id, `${id}:again`] : [id];
  return copies.map((id) => ({
    id: ids === 'none' ? undefined : ids === 'new_on_posting' && pending ? `${id}:pending` : id,
    amount: planted?.fault === 'amount' ? (planted.amount ?? amount) : amount,
    currency,
    date: line.bookedAt.slice(0, 10),
    description,
    pending,
    ...(account && settlementFacts(line, account)),
  }));
}

/** Rows that the bank shows, and that nothing stands behind. */
export function extraRows({ rows, setAt }: QuirksState, currency: string, isSettlement: boolean): FeedRow[] {
  return rows
    .filter(({ fault }) => fault === 'extra')
    .map(({ reference, amount = 0 }) => ({
      id: `${reference}:extra`,
      amount,
      currency,
      date: setAt.slice(0, 10),
      description: amount > 0 ? 'Credit' : 'Debit',
      pending: false,
      ...(isSettlement && { kind: amount > 0 ? ('capture' as const) : ('refund' as const), reference }),
    }));
}
