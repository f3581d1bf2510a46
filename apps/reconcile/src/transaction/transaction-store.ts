import { Injectable } from '@nestjs/common';
import { DataSource } from 'typeorm';
import type { AccountState } from '../account/account.rules';
import type { Claims } from './compare.rules';
import type { BankRow, StoredTransaction, TransactionChange } from './transaction.rules';

const IDS_AT_ONCE = 5000;

/** A row of `transactions t` as a StoredTransaction. */
export const TRANSACTION_JSON = `json_strip_nulls(json_build_object(
  'number', t.number, 'amount', t.amount, 'date', t.date, 'description', t.description, 'pending', t.pending,
  'isRemoved', nullif(t.is_removed, false), 'bankId', t.bank_id, 'kind', t.kind, 'reference', t.reference,
  'payoutId', t.payout_id, 'pendingNumber', t.pending_number, 'format', t.format, 'asOf', t.as_of))`;

export interface LogPage {
  readonly changes: TransactionChange[];
  /** The place of the last of them in the log. */
  readonly sequence: number;
}

@Injectable()
export class TransactionStore {
  constructor(private readonly database: DataSource) {}

  /** `clause` follows `WHERE account_id = $1 AND`. */
  async select(accountId: string, clause: string, ...values: unknown[]): Promise<StoredTransaction[]> {
    const found = await this.database.query<{ row: StoredTransaction }[]>(
      `SELECT ${TRANSACTION_JSON} AS row FROM transactions t WHERE account_id = $1 AND ${clause}`,
      [accountId, ...values],
    );
    return found.map(({ row }) => row);
  }

  /** The stored rows that a result could be about. Their number depends on the result, not on the account's history. */
  async facing(accountId: string, rows: readonly BankRow[], { covers, format }: Claims): Promise<StoredTransaction[]> {
    const found = new Map<number, StoredTransaction>();
    const add = async (clause: string, ...values: unknown[]) => {
      for (const row of await this.select(accountId, clause, ...values)) found.set(row.number, row);
    };
    const trustsIds = format === undefined;
    for (const { from, to } of covers) await add('date BETWEEN $2 AND $3', from, to);

    const dates = new Set(rows.filter(({ bankId }) => !trustsIds || bankId === undefined).map(({ date }) => date));
    const uncovered = [...dates].filter((date) => !covers.some(({ from, to }) => from <= date && date <= to));
    if (uncovered.length > 0) await add('date = ANY($2)', uncovered);

    if (!trustsIds) await add('pending AND NOT is_removed');
    else {
      const known = new Set([...found.values()].map((row) => (row.isRemoved ? undefined : row.bankId)));
      const ids = rows.flatMap(({ bankId }) => (bankId === undefined || known.has(bankId) ? [] : [bankId]));
      for (let start = 0; start < ids.length; start += IDS_AT_ONCE) {
        // Asked by id alone: with stale statistics, the planner would otherwise read the whole account.
        const byId = await this.database.query<{ row: StoredTransaction }[]>(
          `SELECT ${TRANSACTION_JSON} AS row FROM unnest($2::text[]) AS wanted (id),
             LATERAL (SELECT * FROM transactions WHERE bank_id = wanted.id COLLATE "C" AND format IS NULL OFFSET 0) t
           WHERE account_id = $1`,
          [accountId, ids.slice(start, start + IDS_AT_ONCE)],
        );
        for (const { row } of byId) found.set(row.number, row);
      }
    }
    return [...found.values()];
  }

  async oldestPending(accountId: string): Promise<string | undefined> {
    return (await this.select(accountId, 'pending AND NOT is_removed ORDER BY date LIMIT 1'))[0]?.date;
  }

  async hasMoreThan(count: number, accountId: string, from: string): Promise<boolean> {
    const beyond = await this.database.query<unknown[]>(
      'SELECT 1 FROM transactions WHERE account_id = $1 AND date >= $2 ORDER BY date OFFSET $3 LIMIT 1',
      [accountId, from, count],
    );
    return beyond.length > 0;
  }

  /** Up to `limit` changes after a place in the account's change log. With `until`, none that were made later. */
  async changesAfter({ id, published }: AccountState, after: number, limit: number, until?: Date): Promise<LogPage> {
    const last = Math.min(after + limit, published);
    if (last <= after) return { changes: [], sequence: after };
    const events = await this.database.query<{ last_sequence: string; data: { changes: TransactionChange[] } }[]>(
      `SELECT log.last_sequence, event.data FROM change_log log,
         LATERAL (SELECT * FROM events WHERE stream = $1 AND aggregate = 'account' AND version = log.version OFFSET 0) event
       WHERE log.account_id = $1 AND log.last_sequence > $2 AND event.time <= coalesce($4, 'infinity'::timestamptz)
         AND log.last_sequence <= (SELECT min(last_sequence) FROM change_log WHERE account_id = $1 AND last_sequence >= $3)
       ORDER BY log.last_sequence`,
      [id, after, last, until ?? null],
    );
    const changes: TransactionChange[] = [];
    for (const { last_sequence, data } of events) {
      const first = Number(last_sequence) - data.changes.length;
      // Replicas' clocks differ, so `until` can leave a gap.
      if (first > after + changes.length) break;
      changes.push(...data.changes.slice(Math.max(0, after - first), last - first));
    }
    return { changes, sequence: after + changes.length };
  }
}
