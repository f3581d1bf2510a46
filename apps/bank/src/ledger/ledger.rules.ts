import { entryColumns, entryOf, type Transfer } from '@holdfast/ledger';
import type { EventFacts, Projection, Row } from '@holdfast/rules';

/** What the banks owe cardholders and merchants, what they have earned, and what lies with other institutions. */
export const LEDGER_ACCOUNTS = ['cardholders', 'merchants', 'fees', 'outside'] as const;
export const ENTRY_KINDS = ['opening', 'capture', 'refund', 'reversal', 'fee', 'payout', 'outside'] as const;
export type EntryKind = (typeof ENTRY_KINDS)[number];

export interface Booking extends Transfer<(typeof LEDGER_ACCOUNTS)[number]> {
  /** The payment, refund, payout or transaction that it books, with a suffix after a colon if that has several. */
  readonly id: string;
  readonly kind: EntryKind;
  readonly currency: string;
  readonly cardId?: string;
  readonly settlementId?: string;
  /** The number of the payout that carries it. */
  readonly payout?: number;
  readonly description?: string;
  readonly bookedAt?: string;
}

function rowOf(booking: Booking, { time }: EventFacts): Row {
  return {
    id: booking.id,
    kind: booking.kind,
    booked_at: booking.bookedAt ?? time,
    card_id: booking.cardId ?? null,
    settlement_id: booking.settlementId ?? null,
    payout: booking.payout ?? null,
    description: booking.description ?? null,
    ...entryColumns(entryOf(booking.currency, booking)),
  };
}

/** The banks' own double-entry ledger, as a projection of whatever moves money. */
export function ledgerOf<State, Event>(
  bookings: (event: Event, state: State, facts: EventFacts) => readonly Booking[],
): Projection<State, Event> {
  return {
    table: 'ledger',
    rows: (event, state, facts) =>
      bookings(event, state, facts).flatMap((booking) => (booking.amount === 0 ? [] : [rowOf(booking, facts)])),
  };
}
