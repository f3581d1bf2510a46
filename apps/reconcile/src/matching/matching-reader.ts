import { Injectable } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { AccountRow } from '../account/account.entity';
import type { AccountState } from '../account/account.rules';
import { BreakRow } from '../break/break.entity';
import { TransactionStore } from '../transaction/transaction-store';
import { addDays, transactionId, type TransactionChange } from '../transaction/transaction.rules';
import { MatchingRow } from './matching.entity';
import type { Survey } from './matching.rules';
import { isBalanced, isLoose, LEGS, TOLERANCE_DAYS, totalOf, type Leg, type Position } from './position.rules';
import { Positions } from './positions';

const ITEMS_PER_RUN = 4000;
/** Open breaks are looked at again at once, so that they close without waiting out the grace. */
const BREAKS_PER_RUN = 200;
/** How long one side may lag behind the other before that is a break. */
const GRACE_MS = { bank: 3000, stripe: 15 * 60_000 };

type Wanted = Record<Leg, Set<string>>;

/** Reads what matching must judge: the references of what is new on either side, and of what is open. */
@Injectable()
export class MatchingReader {
  constructor(
    private readonly database: DataSource,
    private readonly transactions: TransactionStore,
  ) {}

  /** True if there is something that matching may only judge after another poll of this account. */
  async awaitsPoll({ id, storeId, sequence }: AccountState): Promise<boolean> {
    const matching = (await this.database.manager.findOneBy(MatchingRow, { id: storeId }))?.state;
    if (!matching) return false;
    if (sequence > (matching.sequences[id] ?? 0)) return true;
    return (await this.entryTime(storeId, matching.ledgerAt, 'infinity', 0)) !== undefined;
  }

  async survey(storeId: string): Promise<Survey | undefined> {
    const { manager } = this.database;
    const matching = (await manager.findOneBy(MatchingRow, { id: storeId }))?.state;
    if (!matching) return undefined;
    const accounts = (await manager.findBy(AccountRow, { storeId }))
      .map(({ state }) => state)
      .filter(({ role }) => role);
    const horizon = await this.horizon(accounts, matching.accountId);
    const wanted: Wanted = { payment: new Set(), payout: new Set(), deposit: new Set() };

    const fullAt = await this.entryTime(storeId, matching.ledgerAt, horizon, ITEMS_PER_RUN);
    const entries = await this.database.query<[{ references: (string | null)[] | null; last: Date | null }]>(
      `SELECT json_agg(settlement_reference) AS references, max(created_at) AS last FROM ledger_entries
       WHERE store_id = $1 AND created_at > $2 AND created_at <= $3`,
      [storeId, matching.ledgerAt, fullAt ?? horizon],
    );
    for (const reference of entries[0].references ?? []) if (reference !== null) wanted.payment.add(reference);
    let hasMore = fullAt !== undefined;

    const sequences = { ...matching.sequences };
    for (const account of accounts) {
      const until = account.role === 'processor' ? horizon : undefined;
      const page = await this.transactions.changesAfter(account, sequences[account.id] ?? 0, ITEMS_PER_RUN, until);
      for (const change of page.changes) noteChange(wanted, account, change);
      if (page.changes.length > 0) sequences[account.id] = page.sequence;
      hasMore ||= page.changes.length === ITEMS_PER_RUN;
    }

    const breaks = manager.createQueryBuilder(BreakRow, 'b').where({ storeId }).orderBy('b.id', 'DESC');
    for (const { state } of await breaks.clone().andWhere({ status: 'open' }).limit(BREAKS_PER_RUN).getMany())
      wanted[state.leg].add(state.reference);

    const positions = await this.positions(new Positions(this.database, storeId, accounts, horizon), wanted);
    const isPayoutOff = positions.some((position) => position.leg === 'payout' && !isBalanced(position));
    const known = isPayoutOff
      ? await breaks.andWhere(`b.leg = 'payment' AND b.subject IS NOT NULL`).limit(1000).getMany()
      : [];
    const progress = { ledgerAt: entries[0].last?.toISOString() ?? matching.ledgerAt, sequences };
    return { runs: matching.runs, progress, hasMore, positions, known: known.map(({ state }) => state) };
  }

  private async positions(reader: Positions, wanted: Wanted): Promise<Position[]> {
    wanted.payment = new Set(await reader.withoutPlainlyAgreed([...wanted.payment]));
    for (const reference of await reader.payoutsInStatements()) wanted.deposit.add(reference);
    const all: Position[] = [];
    for (const leg of LEGS) {
      let positions = await reader.read(leg, [...wanted[leg]]);
      const oneSided = positions.filter(
        (p) => leg !== 'payout' && !isBalanced(p) && (isLoose(p) || p.actual.length === 0),
      );
      const [from] = oneSided
        .flatMap(({ expected, actual }) => [...expected, ...actual].map(({ date }) => date))
        .sort();
      if (from !== undefined) {
        const amounts = oneSided.map(({ expected, actual }) => totalOf(expected) + totalOf(actual));
        const more = await reader.counterparts(leg, amounts, addDays(from, -TOLERANCE_DAYS.after));
        if (more.some((reference) => !wanted[leg].has(reference)))
          positions = await reader.read(leg, [...wanted[leg], ...more]);
      }
      all.push(...positions);
    }
    return all;
  }

  /** Both sides have had time to report whatever is older than this, and no older entry can still be committed. */
  private async horizon(accounts: readonly AccountState[], currentId: string): Promise<Date> {
    const [{ writing }] = await this.database.query<[{ writing: Date | null }]>(
      `SELECT min(xact_start) - interval '1 second' AS writing FROM pg_stat_activity
       WHERE datname = current_database() AND backend_xid IS NOT NULL AND backend_type = 'client backend'`,
    );
    const times = accounts.flatMap(({ id, source, polledAt, failures }) => {
      // A processor that the store has left may never answer again.
      if (source.type !== 'processor' || (id !== currentId && failures > 0)) return [];
      return [polledAt ? Date.parse(polledAt) - GRACE_MS[source.processor.type] : 0];
    });
    return new Date(Math.min(writing?.getTime() ?? Date.now(), ...times));
  }

  /** When the entry at this offset in a period was posted. */
  private async entryTime(
    storeId: string,
    after: string,
    until: Date | 'infinity',
    offset: number,
  ): Promise<Date | undefined> {
    const [entry] = await this.database.query<{ at: Date }[]>(
      `SELECT created_at AS at FROM ledger_entries WHERE store_id = $1 AND created_at > $2 AND created_at <= $3
       ORDER BY created_at OFFSET $4 LIMIT 1`,
      [storeId, after, until, offset],
    );
    return entry?.at;
  }
}

function noteChange(wanted: Wanted, { id, role }: AccountState, change: TransactionChange): void {
  const { row } = change;
  const was = change.change === 'modified' ? change.was : undefined;
  if (row.payoutId) wanted.payout.add(row.payoutId);
  // Joining a payout changes every row of a day, and none of their matches.
  if (role === 'processor' && was?.amount === row.amount && was.kind === row.kind && was.reference === row.reference)
    return;
  for (const { kind = 'capture', reference = transactionId(id, row.number) } of was ? [row, was] : [row]) {
    if (role === 'settlement') wanted.deposit.add(reference);
    else if (kind === 'payout') wanted.payout.add(reference);
    else if (kind === 'capture' || kind === 'refund') wanted.payment.add(reference);
  }
}
