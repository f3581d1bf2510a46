import { Injectable } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { LEDGER_ACCOUNTS, type LedgerAccount } from './chart.rules';
import type { EntryRow } from './entry.entity';
import { Entries } from './entry.rules';
import { periodOf, periodsBefore, SHORTEST_PERIOD_BITS } from './totals.rules';

export type PostedEntry = Pick<EntryRow, 'id' | 'createdAt' | 'state'>;

export interface AccountBalance {
  readonly account: LedgerAccount;
  readonly currency: string;
  /** Digits, because a sum may pass 2^53. */
  readonly balance: string;
}

/** Both ends are included. */
export interface Span {
  readonly from: Date;
  readonly to: Date;
}

export interface EntrySearch extends Span {
  /** Of the entries posted at the very instant `to`, only those with a lesser id. */
  readonly beforeId?: string;
  readonly account?: LedgerAccount;
  readonly correlationId?: string;
  readonly settlementReference?: string;
}

export const ALL_TIME: Span = { from: new Date(0), to: new Date('2500-01-01T00:00:00Z') };

const ENTRY = 'SELECT id, created_at AS "createdAt", state FROM ledger_entries';
const EXPORT_PAGE = 2000;
const SHORTEST_PERIOD_MS = 2 ** SHORTEST_PERIOD_BITS;

@Injectable()
export class LedgerReader {
  constructor(private readonly database: DataSource) {}

  /** Of the accounts that had been posted to by then. */
  balances(storeId: string, asOf: Date): Promise<AccountBalance[]> {
    const { ranges, restFromMs } = periodsBefore(Math.min(+asOf, +ALL_TIME.to) + 1);
    return this.database.query(
      `SELECT account, currency, sum(amount)::text AS balance FROM (
         SELECT wanted.account, total.currency, total.amount
         FROM unnest($2::text[]) AS wanted (account), json_to_recordset($3) AS range (bits smallint, first int, "end" int),
           LATERAL (
             SELECT currency, sum(amount) AS amount FROM ledger_totals
             WHERE store_id = $1 AND account = wanted.account AND bits = range.bits
               AND period >= range.first AND period < range."end"
             GROUP BY currency) AS total
         UNION ALL
         SELECT unnest(accounts), currency, unnest(amounts) FROM ledger_entries
         WHERE store_id = $1 AND created_at BETWEEN $4 AND $5
       ) AS parts GROUP BY account, currency`,
      [storeId, LEDGER_ACCOUNTS, JSON.stringify(ranges), new Date(restFromMs), asOf],
    );
  }

  /** Newest first. */
  search(storeId: string, search: EntrySearch, limit: number): Promise<PostedEntry[]> {
    const { from, to, beforeId, account, correlationId, settlementReference } = search;
    const values: unknown[] = [storeId, from, to, limit];
    const bind = (value: unknown) => `$${values.push(value)}`;
    const filters = ['store_id = $1', 'created_at BETWEEN $2 AND $3'];
    if (beforeId !== undefined) filters.push(`(created_at < $3 OR id < ${bind(beforeId)})`);
    if (account) filters.push(`${bind(account)} = ANY(accounts)`);
    // A limit that it cannot see makes the planner walk the index, even while its statistics lag behind a burst.
    const newest = `ORDER BY "createdAt" DESC, id DESC LIMIT (SELECT $4::bigint)`;

    const keys: string[] = [];
    if (settlementReference) keys.push(`settlement_reference = ${bind(settlementReference)}`);
    if (correlationId) {
      keys.push(`id = ANY(ARRAY(SELECT stream FROM events
        WHERE correlation_id = ${bind(correlationId)} AND correlation_id <> stream AND aggregate = '${Entries.name}'))`);
    }
    if (keys.length > 0) {
      // Materialized, or the planner may walk the store's whole ledger in order to find these few.
      return this.database.query(
        `WITH ledger_entries AS MATERIALIZED (SELECT * FROM ledger_entries WHERE ${keys.join(' AND ')})
         ${ENTRY} WHERE ${filters.join(' AND ')} ${newest}`,
        values,
      );
    }
    if (!account) return this.database.query(`${ENTRY} WHERE ${filters.join(' AND ')} ${newest}`, values);

    // The totals say in which periods an account moved, so a rarely used one needs no index of its own.
    const [first, last] = [from, to].map((time) => bind(periodOf(+time, SHORTEST_PERIOD_BITS)));
    const startOf = (period: string) => `'epoch'::timestamptz + ${period} * interval '${SHORTEST_PERIOD_MS} ms'`;
    return this.database.query(
      `SELECT entry.* FROM (
         SELECT DISTINCT period FROM ledger_totals
         WHERE store_id = $1 AND account = ${bind(account)} AND bits = ${SHORTEST_PERIOD_BITS}
           AND period BETWEEN ${first} AND ${last}
         ORDER BY period DESC LIMIT $4::bigint + 1
       ) AS moved, LATERAL (
         ${ENTRY} WHERE ${filters.join(' AND ')}
           AND created_at >= ${startOf('period')} AND created_at < ${startOf('(period + 1)')} ${newest}
       ) AS entry ORDER BY period DESC, "createdAt" DESC, id DESC LIMIT $4`,
      values,
    );
  }

  /** Oldest first, a page at a time, so that a slow reader holds neither memory nor a connection. */
  async *pages(storeId: string, { from, to }: Span): AsyncGenerator<PostedEntry[]> {
    for (let last = { createdAt: from, id: '' }; ;) {
      const page = await this.database.query<PostedEntry[]>(
        `${ENTRY} WHERE store_id = $1 AND created_at BETWEEN $2 AND $3 AND (created_at > $2 OR id > $4)
         ORDER BY created_at, id LIMIT ${EXPORT_PAGE}`,
        [storeId, last.createdAt, to, last.id],
      );
      if (page.length > 0) yield page;
      if (page.length < EXPORT_PAGE) return;
      last = page.at(-1)!;
    }
  }
}
