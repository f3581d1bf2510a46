import type { EntityManager } from 'typeorm';
import type { EntryKind } from '../ledger/ledger.rules';
import type { Line, RowFault } from './feed.rules';

const DESCRIPTIONS: Record<EntryKind, string> = {
  opening: 'Opening balance',
  capture: 'Card payment',
  refund: 'Refund',
  reversal: 'Payment reversed',
  fee: 'Card processing fee',
  payout: 'Payout',
  outside: 'Transaction',
};

// The accounts are the bank's liabilities, so a credit is money in for their holder.
const posted = (account: string, column: string) => `
  SELECT id, kind, booked_at, -amounts[array_position(accounts, '${account}')] AS amount, currency, description,
         false AS pending, payout
  FROM ledger WHERE ${column} = $1 AND kind <> 'opening'`;

const LINES = {
  settlement: posted('merchants', 'settlement_id'),
  card: `${posted('cardholders', 'card_id')}
    UNION ALL SELECT id, 'capture', created_at, -held, state -> 'deal' ->> 'currency', NULL, true, NULL
      FROM charges WHERE card_id = $1 AND status = 'held'
    UNION ALL SELECT id, 'outside', booked_at, (state ->> 'amount')::bigint, state ->> 'currency', state ->> 'description', true, NULL
      FROM outside_transactions WHERE card_id = $1 AND status = 'pending'`,
};

/** A place in a statement: a booking time, and an id among those of that time. */
export type Place = readonly [time: string, id: string];

type StoredLine = Omit<Line, 'bookedAt' | 'amount' | 'description'> & {
  booked_at: Date;
  amount: string;
  description: string | null;
};

/** The lines of a card, pending ones included, or of a settlement account, newest first. */
export class Statement {
  constructor(
    private readonly manager: EntityManager,
    private readonly type: keyof typeof LINES,
    private readonly accountId: string,
  ) {}

  async page(from: string, [time, id]: Place, limit: number): Promise<Line[]> {
    const lines = await this.manager.query<StoredLine[]>(
      `SELECT * FROM (${LINES[this.type]}) AS lines WHERE booked_at BETWEEN $2 AND $3 AND (booked_at < $3 OR id < $4)
       ORDER BY booked_at DESC, id DESC LIMIT $5`,
      [this.accountId, from, time, id, limit],
    );
    return lines.map(({ booked_at, amount, description, ...line }) => ({
      ...line,
      bookedAt: booked_at.toISOString(),
      amount: Number(amount),
      description: description ?? DESCRIPTIONS[line.kind],
    }));
  }

  /** How many rows a feed shows from one time up to another, planted faults included. */
  async count(from: string, before: string, faults: readonly RowFault[]): Promise<number> {
    const withFault = (name: RowFault['fault']) =>
      faults.filter(({ fault }) => fault === name).map(({ reference }) => reference);
    const [{ total }] = await this.manager.query<[{ total: string }]>(
      `SELECT count(*) FILTER (WHERE id <> ALL($4)) + count(*) FILTER (WHERE id = ANY($5)) AS total
       FROM (${LINES[this.type]}) AS lines WHERE booked_at >= $2 AND booked_at < $3`,
      [this.accountId, from, before, withFault('missing'), withFault('duplicate')],
    );
    return Number(total);
  }
}
