import {
  defineAggregate,
  existing,
  invalidField,
  notFound,
  refuse,
  type Command,
  type Move,
  type Refusal,
} from '@holdfast/rules';
import { Cards } from '../card/card.rules';
import { ledgerOf } from '../ledger/ledger.rules';

export const OUTSIDE_STATUSES = ['pending', 'posted', 'dropped'] as const;

export interface OutsideDetails {
  readonly cardId: string;
  /** Money in is positive. */
  readonly amount: number;
  readonly description: string;
}

/** What a holder does with a card somewhere else: a purchase, a salary. */
export interface OutsideState extends OutsideDetails {
  readonly id: string;
  readonly currency: string;
  readonly status: (typeof OUTSIDE_STATUSES)[number];
  readonly bookedAt: string;
}

type OutsideEvent =
  | ({ type: 'OutsideTransactionBegun'; currency: string; bookedAt: string } & OutsideDetails)
  | { type: 'OutsideTransactionPosted'; amount: number; bookedAt: string; freed: number }
  | { type: 'OutsideTransactionDropped'; freed: number };

/** Pending money in cannot be spent yet, so only money out is held. */
const holdOf = ({ amount }: OutsideDetails) => Math.max(0, -amount);

export const Outside = defineAggregate<OutsideState, OutsideEvent>({
  name: 'outside',
  table: 'outside_transactions',
  evolve(transaction, event, { streamId }) {
    if (event.type === 'OutsideTransactionDropped') return { ...existing(transaction), status: 'dropped' };
    if (event.type === 'OutsideTransactionPosted')
      return { ...existing(transaction), status: 'posted', amount: event.amount, bookedAt: event.bookedAt };
    const { type, ...details } = event;
    return { id: streamId, ...details, status: 'pending' };
  },
  columns: (transaction) => ({
    card_id: transaction.cardId,
    status: transaction.status,
    held: transaction.status === 'pending' ? holdOf(transaction) : 0,
    booked_at: transaction.bookedAt,
  }),
  moves(event, { cardId }): Move[] {
    const held = event.type === 'OutsideTransactionBegun' ? holdOf(event) : -event.freed;
    const posted = event.type === 'OutsideTransactionPosted' ? event.amount : 0;
    return [Cards.move(cardId, { available: posted - held, held }, { overdraw: true })];
  },
  projections: [
    ledgerOf((_event, { id, status, cardId, currency, amount, description, bookedAt }) =>
      status === 'posted'
        ? [
            {
              id,
              kind: 'outside',
              cardId,
              currency,
              description,
              bookedAt,
              debit: 'outside',
              credit: 'cardholders',
              amount,
            },
          ]
        : [],
    ),
  ],
});

function bookingTime(date: string | undefined, nowMs: number): string | Refusal {
  const now = new Date(nowMs).toISOString();
  const today = now.slice(0, 10);
  if (date === undefined || date === today) return now;
  return date < today ? `${date}T12:00:00.000Z` : invalidField('date', `must not be after today in UTC, ${today}`);
}

const NO_AMOUNT = invalidField('amount', 'must not be 0');

export function transact(id: string, details: OutsideDetails, isPending: boolean, date?: string): Command {
  return {
    needs: [Outside.byId(id), Cards.byId(details.cardId)],
    decide(streams, nowMs) {
      if (streams.get(Outside, id)) return [];
      if (details.amount === 0) return NO_AMOUNT;
      const card = streams.get(Cards, details.cardId);
      if (!card) return invalidField('cardId', 'names no card');
      const bookedAt = bookingTime(date, nowMs);
      if (typeof bookedAt !== 'string') return bookedAt;
      const begun = Outside.append(id, {
        type: 'OutsideTransactionBegun',
        ...details,
        currency: card.currency,
        bookedAt,
      });
      if (isPending) return [begun];
      const { amount } = details;
      return [
        begun,
        Outside.append(id, { type: 'OutsideTransactionPosted', amount, bookedAt, freed: holdOf(details) }),
      ];
    },
  };
}

function whilePending(id: string, end: (pending: OutsideState, nowMs: number) => OutsideEvent | Refusal): Command {
  return {
    needs: [Outside.byId(id)],
    decide(streams, nowMs) {
      const transaction = streams.get(Outside, id);
      if (!transaction) return notFound('transaction');
      if (transaction.status !== 'pending')
        return refuse('conflict', 'not_pending', `This transaction is ${transaction.status} already.`);
      const event = end(transaction, nowMs);
      return 'type' in event ? [Outside.append(id, event)] : event;
    },
  };
}

export function postPending(id: string, amount?: number, date?: string): Command {
  return whilePending(id, (pending, nowMs) => {
    if (amount === 0) return NO_AMOUNT;
    const bookedAt = bookingTime(date, nowMs);
    if (typeof bookedAt !== 'string') return bookedAt;
    return { type: 'OutsideTransactionPosted', amount: amount ?? pending.amount, bookedAt, freed: holdOf(pending) };
  });
}

export function dropPending(id: string): Command {
  return whilePending(id, (pending) => ({ type: 'OutsideTransactionDropped', freed: holdOf(pending) }));
}
