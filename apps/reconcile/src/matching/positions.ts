import type { DataSource } from 'typeorm';
import type { AccountState } from '../account/account.rules';
import { subjectOf } from '../break/break.rules';
import { addDays, parseTransactionId, transactionId } from '../transaction/transaction.rules';
import { isLoose, TOLERANCE_DAYS, type Item, type Leg, type Position } from './position.rules';

const SETTLED_AMOUNT = `amounts[array_position(accounts, 'processor_receivable')]`;
const IS_PAYMENT = `coalesce(kind, 'capture') IN ('capture', 'refund')`;
const ROW = `account_id AS "accountId", number::float8, amount::float8, date::text, payout_id AS "payoutId", changed_at AS "at"`;

interface Found {
  readonly key: string;
  readonly amount: number;
  readonly date: string;
  readonly at: Date;
}
type FoundRow = Found & { readonly accountId: string; readonly number: number; readonly payoutId: string | null };
type Keyed = Item & { readonly key: string };

/**
 * Reads both sides of one store's references. Each query goes from a list of keys into an index: `OFFSET 0` keeps the
 * planner from reading the store's whole history instead, as it would while its statistics are stale.
 */
export class Positions {
  private readonly processorIds: string[];
  private readonly settlements: AccountState[];

  /** What is younger than `horizon` may still lack its other side. */
  constructor(
    private readonly database: DataSource,
    private readonly storeId: string,
    accounts: readonly AccountState[],
    private readonly horizon: Date,
  ) {
    this.processorIds = accounts.filter(({ role }) => role === 'processor').map(({ id }) => id);
    this.settlements = accounts.filter(({ role }) => role === 'settlement');
  }

  /** Nearly all payments agree by reference and have no history, so nothing more is read about them. */
  async withoutPlainlyAgreed(references: readonly string[]): Promise<string[]> {
    if (references.length === 0) return [];
    const found = await this.database.query<{ key: string }[]>(
      `SELECT key FROM unnest($1::text[]) AS wanted (key)
       WHERE starts_with(key, 'txn_')
          OR (SELECT coalesce(sum(${SETTLED_AMOUNT}) FILTER (WHERE store_id = $2), 0)
              FROM ledger_entries WHERE settlement_reference = key COLLATE "C")
          <> (SELECT coalesce(sum(amount) FILTER (WHERE account_id = ANY($3) AND NOT is_removed AND ${IS_PAYMENT}), 0)
              FROM transactions WHERE reference = key COLLATE "C")
          OR EXISTS (SELECT FROM breaks WHERE subject = $4 || key COLLATE "C")
          OR EXISTS (SELECT FROM matches WHERE subject = $4 || key COLLATE "C")`,
      [references, this.storeId, this.processorIds, subjectOf(this.storeId, { leg: 'payment', reference: '' })],
    );
    return found.map(({ key }) => key);
  }

  async read(leg: Leg, wanted: readonly string[]): Promise<Position[]> {
    if (wanted.length === 0) return [];
    const prefix = subjectOf(this.storeId, { leg, reference: '' });
    const matches = await this.database.query<{ id: string; subject: string }[]>(
      `SELECT transaction_id AS id, subject FROM matches WHERE subject = ANY(
         $2::text[] || ARRAY(SELECT subject FROM matches WHERE transaction_id = ANY($1) AND starts_with(subject, $3)))`,
      [wanted, wanted.map((reference) => prefix + reference), prefix],
    );
    const matched = new Map(matches.map(({ id, subject }) => [id, subject.slice(prefix.length)]));
    const references = [...new Set([...wanted, ...matched.values()])];
    const named = references.filter((reference) => !isLoose({ reference }));
    const loose = references.filter((reference) => isLoose({ reference }));

    const expected = Map.groupBy(await this.expected(leg, named), ({ key }) => key);
    const rows = [
      ...(await this.actual(leg, named)),
      ...(await this.looseRows(leg, [...new Set([...loose, ...matched.keys()])])),
    ];
    const actual = Map.groupBy(rows, ({ id, key }) => (key === '' ? (matched.get(id) ?? id) : key));
    const positions = references.map((reference) => ({
      leg,
      reference,
      expected: expected.get(reference) ?? [],
      actual: actual.get(reference) ?? [],
    }));
    if (leg !== 'payout')
      return positions.map((position) => (leg === 'deposit' ? this.withPatience(position) : position));
    // Some processors do not say which rows a payout carries.
    return positions.map((position) => (position.expected.length > 0 ? position : { ...position, actual: [] }));
  }

  /** Rows without a reference, and open breaks without a row, that have one of these amounts. */
  async counterparts(leg: Leg, amounts: readonly number[], from: string): Promise<string[]> {
    const rows = await this.database.query<FoundRow[]>(
      `SELECT ${ROW} FROM transactions WHERE account_id = ANY($1) AND amount = ANY($2) AND date >= $3
         AND reference IS NULL AND ${IS_PAYMENT} AND NOT is_removed LIMIT 5000`,
      [this.accountIdsOf(leg), amounts, from],
    );
    const breaks = await this.database.query<{ reference: string }[]>(
      `SELECT reference FROM breaks WHERE store_id = $1 AND expected = ANY($2) AND leg = $3
         AND subject IS NOT NULL AND reason = 'missing_at_bank' LIMIT 5000`,
      [this.storeId, amounts, leg],
    );
    return [
      ...rows.map(({ accountId, number }) => transactionId(accountId, number)),
      ...breaks.map(({ reference }) => reference),
    ];
  }

  /** The latest payouts that the store's bank statements could show. */
  async payoutsInStatements(): Promise<string[]> {
    const to = this.settlements
      .flatMap(({ covered }) => covered.map(({ to }) => to))
      .sort()
      .at(-1);
    if (to === undefined) return [];
    const found = await this.database.query<{ reference: string }[]>(
      `SELECT reference FROM transactions WHERE account_id = ANY($1) AND kind = 'payout' AND reference IS NOT NULL AND date <= $2
       ORDER BY date DESC LIMIT 400`,
      [this.processorIds, addDays(to, TOLERANCE_DAYS.before)],
    );
    return found.map(({ reference }) => reference);
  }

  private accountIdsOf(leg: Leg): string[] {
    return leg === 'deposit' ? this.settlements.map(({ id }) => id) : this.processorIds;
  }

  private async expected(leg: Leg, references: readonly string[]): Promise<Keyed[]> {
    if (leg === 'payment') return this.entries(references);
    if (leg === 'deposit') return [...(await this.payouts(references)), ...(await this.entries(references))];
    const sums = await this.database.query<Found[]>(
      `SELECT key, carried.* FROM unnest($1::text[]) AS wanted (key), LATERAL (
         SELECT sum(amount)::float8 AS amount, min(date)::text AS date, max(changed_at) AS at
         FROM (SELECT * FROM transactions WHERE payout_id = key COLLATE "C" OFFSET 0) t
         WHERE account_id = ANY($2) AND NOT is_removed AND kind IS DISTINCT FROM 'payout' HAVING count(*) > 0) carried`,
      [references, this.processorIds],
    );
    return sums.map(({ at, ...sum }) => ({ ...sum, id: sum.key, isEarly: at > this.horizon }));
  }

  private actual(leg: Leg, references: readonly string[]): Promise<Keyed[]> {
    return leg === 'payout' ? this.payouts(references) : this.rows(references, this.accountIdsOf(leg), IS_PAYMENT);
  }

  private async entries(references: readonly string[]): Promise<Keyed[]> {
    const entries = await this.database.query<(Omit<Found, 'date'> & { id: string })[]>(
      `SELECT key, id, ${SETTLED_AMOUNT}::float8 AS amount, created_at AS at FROM unnest($1::text[]) AS wanted (key),
         LATERAL (SELECT * FROM ledger_entries WHERE settlement_reference = key COLLATE "C" OFFSET 0) entry
       WHERE store_id = $2 AND ${SETTLED_AMOUNT} IS NOT NULL ORDER BY created_at`,
      [references, this.storeId],
    );
    return entries.map(({ at, ...entry }) => ({
      ...entry,
      date: at.toISOString().slice(0, 10),
      isEarly: at > this.horizon,
    }));
  }

  /** As money that the store gets. */
  private async payouts(references: readonly string[]): Promise<Keyed[]> {
    const rows = await this.rows(references, this.processorIds, `kind = 'payout'`);
    return rows.map((row) => ({ ...row, amount: -row.amount }));
  }

  private async rows(
    references: readonly string[],
    accountIds: readonly string[],
    condition: string,
  ): Promise<Keyed[]> {
    const rows = await this.database.query<FoundRow[]>(
      `SELECT key, ${ROW} FROM unnest($1::text[]) AS wanted (key),
         LATERAL (SELECT * FROM transactions WHERE reference = key COLLATE "C" OFFSET 0) t
       WHERE account_id = ANY($2) AND NOT is_removed AND ${condition} ORDER BY t.number`,
      [references, accountIds],
    );
    return rows.map((row) => this.itemOf(row));
  }

  private async looseRows(leg: Leg, ids: readonly string[]): Promise<Keyed[]> {
    const keys = ids.flatMap((id) => parseTransactionId(id) ?? []);
    if (keys.length === 0) return [];
    const rows = await this.database.query<FoundRow[]>(
      `SELECT '' AS key, ${ROW} FROM unnest($1::text[], $2::bigint[]) AS wanted (account, place),
         LATERAL (SELECT * FROM transactions WHERE account_id = account COLLATE "C" AND number = place OFFSET 0) t
       WHERE account_id = ANY($3) AND reference IS NULL AND NOT is_removed AND (format IS NULL OR NOT pending)`,
      [keys.map(({ accountId }) => accountId), keys.map(({ number }) => number), this.accountIdsOf(leg)],
    );
    return rows.map((row) => this.itemOf(row));
  }

  private itemOf({ at, number, payoutId, ...row }: FoundRow): Keyed {
    const isEarly = this.processorIds.includes(row.accountId) && at > this.horizon;
    return { ...row, id: transactionId(row.accountId, number), payoutId: payoutId ?? undefined, isEarly };
  }

  /** A payout is missing only once a statement covers all the days on which it could have arrived. */
  private withPatience(position: Position): Position {
    const isCovered = ({ date }: Item) =>
      this.settlements.some(({ covered }) =>
        covered.some(({ from, to }) => from <= date && addDays(date, TOLERANCE_DAYS.after) <= to),
      );
    const isEarly = (item: Item) => position.actual.length === 0 && !isCovered(item);
    return { ...position, expected: position.expected.map((item) => ({ ...item, isEarly: isEarly(item) })) };
  }
}
