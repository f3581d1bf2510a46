import {
  daysBetween,
  groupByKnown,
  type BankRow,
  type StoredTransaction,
  type Transaction,
  type TransactionChange,
} from './transaction.rules';

export interface DateRange {
  readonly from: string;
  readonly to: string;
}

/** What a poll or a statement says about its rows. */
export interface Claims {
  /** The dates for which it lists every row. Nothing is removed outside them. */
  readonly covers: readonly DateRange[];
  /** The bank may have booked more on these ranges' first and last days, so only pending rows go there. */
  readonly hasOpenEnds?: boolean;
  readonly format?: string;
  readonly asOf?: string;
  /** Later files have told of these dates, so this one removes nothing there, and its pending rows are out of date. */
  readonly outdated?: readonly DateRange[];
  /** A person has agreed to a mass removal. */
  readonly mayRemoveMany?: boolean;
}

export interface Comparison {
  readonly changes: TransactionChange[];
  /** Rows that are missing from the result, and are kept until a person agrees. */
  readonly withheld: number;
}

/** How long a row may stay pending, and so how far apart its two dates may be. */
export const PENDING_DAYS = 31;
const MANY_ROWS = 20;

type Row = Omit<Transaction, 'number'>;
type Likeness = (row: Row) => string | undefined;

/**
 * Marks each row of a result new, changed or as it was, and infers removals. `stored` must hold the account's rows of the
 * result's dates and ids, and its pending rows. Added rows are numbered from `sequence`.
 */
export function compare(
  stored: readonly StoredTransaction[],
  rows: readonly BankRow[],
  claims: Claims,
  sequence: number,
): Comparison {
  const { format, asOf } = claims;
  const isNewer = (row: Transaction) => asOf !== undefined && row.asOf !== undefined && row.asOf > asOf;
  const pairing = new Pairing(stored, format === undefined ? rows : rows.map((row) => ({ ...row, format, asOf })));
  if (format === undefined) pairFeedRows(pairing);
  else pairStatementRows(pairing, format);

  const isOutdated = (row: Row) => isCovered(row, { covers: claims.outdated ?? [] });
  const missing = [...pairing.stored].filter((row) => !row.isRemoved && !isOutdated(row) && isCovered(row, claims));
  const gonePosted = missing.filter(({ pending }) => !pending).length;
  const covered = gonePosted + [...pairing.pairs.values()].filter((row) => !row.pending).length;
  const isMass = gonePosted > MANY_ROWS || (gonePosted > 1 && gonePosted * 2 >= covered) || rows.length === 0;
  // A hold that lapses is ordinary, even if it was the account's only row.
  const isWithheld = isMass && gonePosted > 0 && !claims.mayRemoveMany;
  const removed = isWithheld ? [] : missing;
  const forerunners = forerunnersOf([...pairing.incoming], removed);

  const changes: TransactionChange[] = [];
  for (const row of pairing.rows) {
    const old = pairing.pairs.get(row);
    // An old file must not bring back what a later one removed, nor make a posted row pending again.
    if (old && (isNewer(old) || (format !== undefined && row.pending && !old.pending && !old.isRemoved))) continue;
    if ((!old || old.isRemoved) && row.pending && isOutdated(row)) continue;
    if (!old || old.isRemoved) {
      const number = sequence + changes.length + 1;
      changes.push({ change: 'added', row: { ...row, number, pendingNumber: forerunners.get(row) } });
    } else if (differs(old, row)) {
      const { number, pendingNumber, amount, kind, reference } = old;
      changes.push({ change: 'modified', row: { ...row, number, pendingNumber }, was: { amount, kind, reference } });
    }
  }
  for (const { isRemoved, ...row } of removed) changes.push({ change: 'removed', row: { ...row, asOf } });
  return { changes, withheld: isWithheld ? missing.length : 0 };
}

/** Takes back rows that a statement added. Any file may then add them again. */
export function takeBack(added: readonly StoredTransaction[]): Comparison {
  const changes = added.flatMap(({ isRemoved, asOf, ...row }) =>
    isRemoved ? [] : [{ change: 'removed', row } as const],
  );
  return { changes, withheld: 0 };
}

/** Pairs rows one to one, so that identical rows stay as many as the bank lists. */
class Pairing {
  readonly pairs = new Map<Row, StoredTransaction>();
  /** Those without a partner so far. */
  readonly stored: Set<StoredTransaction>;
  readonly incoming: Set<Row>;

  constructor(
    readonly everyStored: readonly StoredTransaction[],
    readonly rows: readonly Row[],
  ) {
    this.stored = new Set(everyStored);
    this.incoming = new Set(rows);
  }

  by(likeness: Likeness, isEligible: (old: StoredTransaction) => boolean = () => true): void {
    if (this.incoming.size === 0) return;
    const waiting = groupByKnown(this.stored, (old) => (isEligible(old) ? likeness(old) : undefined));
    if (waiting.size === 0) return;
    for (const group of waiting.values())
      group.sort((a, b) => Number(b.isRemoved ?? false) - Number(a.isRemoved ?? false) || b.number - a.number);
    for (const row of this.incoming) {
      const key = likeness(row);
      const old = key === undefined ? undefined : waiting.get(key)?.pop();
      if (!old) continue;
      this.pairs.set(row, old);
      this.stored.delete(old);
      this.incoming.delete(row);
    }
  }
}

const entry = ({ date, amount }: Row) => `${date} ${amount}`;
const wording = ({ description }: Row) => description.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
const isLive = (old: StoredTransaction) => !old.isRemoved;

/** A feed's ids hold across polls. */
function pairFeedRows(pairing: Pairing): void {
  pairing.by((row) => `${row.bankId} ${entry(row)} ${row.pending} ${row.description}`, isLive);
  pairing.by((row) => row.bankId, isLive);
  pairing.by((row) => (row.bankId === undefined ? `${entry(row)} ${wording(row)}` : undefined), isLive);
}

/** A file's ids may be missing, the same on every row, or counted anew in each file, so they never decide alone. */
function pairStatementRows(pairing: Pairing, format: string): void {
  if (pairing.stored.size === 0) return;
  const repeated = new Set<string | undefined>([undefined]);
  for (const side of [pairing.rows, pairing.everyStored])
    for (const [id, group] of groupByKnown<Row, string>(side, (row) => row.bankId))
      if (group.length > 1) repeated.add(id);
  const withId = (likeness: Likeness) => (row: Row) =>
    repeated.has(row.bankId) ? undefined : `${row.bankId} ${likeness(row)}`;
  const isPending = (old: StoredTransaction) => old.pending && isLive(old);

  pairing.by(withId((row) => `${entry(row)} ${wording(row)}`));
  pairing.by((row) => `${entry(row)} ${row.pending} ${wording(row)}`);
  pairing.by((row) => `${entry(row)} ${wording(row)}`);
  pairing.by(withId(entry));
  // A short number is likely a count within its file, which another row will carry next month.
  pairing.by((row) => (/^\d{1,4}$/.test(row.bankId ?? '') ? withId(wording)(row) : withId(() => '')(row)), isPending);
  // A file may give a pending row no date of its own.
  pairing.by((row) => (row.pending ? `${row.amount} ${wording(row)}` : undefined), isPending);
  pairing.by(
    withId((row) => `${row.date} ${wording(row)}`),
    isLive,
  );
  // Another format words the same entry differently.
  pairing.by(entry, (old) => isLive(old) && old.format !== format);
}

function differs(old: Transaction, row: Row): boolean {
  if (old.amount !== row.amount || old.pending !== row.pending) return true;
  if (old.format !== row.format) return old.date !== row.date;
  const fields = ['date', 'description', 'kind', 'reference', 'payoutId'] as const;
  return fields.some((field) => old[field] !== row[field]);
}

function isCovered({ date, pending }: Row, { covers, hasOpenEnds }: Claims): boolean {
  return covers.some(({ from, to }) =>
    hasOpenEnds && !pending ? from < date && date < to : from <= date && date <= to,
  );
}

/** For each posted row that took the place of a pending one, that one's number. Where two could be meant, neither is. */
function forerunnersOf(added: readonly Row[], removed: readonly Transaction[]): Map<Row, number> {
  const links = new Map<Row, number>();
  const pending = new Set(removed.filter((row) => row.pending));
  const likenesses: Likeness[] = [
    (row) => row.reference,
    (row) => `${row.amount} ${wording(row)}`,
    (row) => `${Math.sign(row.amount)} ${wording(row)}`,
    (row) => String(row.amount),
  ];
  for (const likeness of likenesses) {
    if (pending.size === 0) break;
    const posted = groupByKnown(added, (row) => (row.pending || links.has(row) ? undefined : likeness(row)));
    for (const [key, [old, otherOld]] of groupByKnown(pending, likeness)) {
      const [row, otherRow] = posted.get(key) ?? [];
      if (!old || !row || otherOld || otherRow || Math.abs(daysBetween(old.date, row.date)) > PENDING_DAYS) continue;
      links.set(row, old.number);
      pending.delete(old);
    }
  }
  return links;
}
