import { daysBetween, groupByKnown } from '../transaction/transaction.rules';

/**
 * What is compared with what. A payment: the ledger's captures and refunds with the processor's rows. A payout: the rows
 * that it carries with its own amount. A deposit: a payout with the rows of a real bank account.
 */
export const LEGS = ['payment', 'payout', 'deposit'] as const;
export type Leg = (typeof LEGS)[number];

export const BREAK_REASONS = [
  'missing_at_bank',
  'missing_in_ledger',
  'duplicate',
  'amount_mismatch',
  'correction_outdated',
] as const;
export type BreakReason = (typeof BREAK_REASONS)[number];

export interface Item {
  /** A ledger entry's id, or a transaction's. */
  readonly id: string;
  readonly amount: number;
  readonly date: string;
  readonly accountId?: string;
  readonly payoutId?: string;
  /** The other side may still be on its way. */
  readonly isEarly?: boolean;
}

/** All that both sides have under one reference. A row without a reference stands alone, under its own id. */
export interface Position {
  readonly leg: Leg;
  readonly reference: string;
  readonly expected: readonly Item[];
  readonly actual: readonly Item[];
}

export interface Finding {
  readonly leg: Leg;
  readonly reference: string;
  readonly reason: BreakReason;
  readonly expected: number;
  readonly actual: number;
  readonly date: string;
  readonly accountId?: string;
  readonly payoutId?: string;
  readonly transactionIds: readonly string[];
}

/** How many days before or after its expected date a row may be booked. */
export const TOLERANCE_DAYS = { before: 1, after: 5 };

export function totalOf(items: readonly Item[]): number {
  return items.reduce((total, { amount }) => total + amount, 0);
}

export function isLoose({ reference }: Pick<Position, 'reference'>): boolean {
  return reference.startsWith('txn_');
}

export function isBalanced(position: Position): boolean {
  const difference = totalOf(position.actual) - totalOf(position.expected);
  // A real account also pays rent and wages.
  return position.leg === 'deposit' && position.expected.length === 0 ? difference <= 0 : difference === 0;
}

export function findingOf(position: Position): Finding {
  const { leg, reference, expected, actual } = position;
  return {
    leg,
    reference,
    reason: reasonOf(position),
    expected: totalOf(expected),
    actual: totalOf(actual),
    date: (actual[0] ?? expected[0])?.date ?? '',
    accountId: (actual[0] ?? expected[0])?.accountId,
    payoutId: actual[0]?.payoutId,
    transactionIds: actual.slice(0, 20).map(({ id }) => id),
  };
}

function reasonOf({ expected, actual }: Position): BreakReason {
  const missing = expected.map(({ amount }) => amount);
  const extra = actual.filter(({ amount }) => !missing.includes(amount) || !missing.splice(missing.indexOf(amount), 1));
  if (extra.length === 0) return 'missing_at_bank';
  if (missing.length > 0) return 'amount_mismatch';
  return extra.every((row) => expected.some(({ amount }) => amount === row.amount)) ? 'duplicate' : 'missing_in_ledger';
}

export interface Match {
  readonly transactionId: string;
  readonly leg: Leg;
  readonly reference: string;
}

/** Gives rows without a reference to positions without a row, where amount and date leave no choice that matters. */
export function matchByAmount(positions: readonly Position[]): { positions: Position[]; matches: Match[] } {
  const joined = new Map<Position, Position>();
  const matches: Match[] = [];
  const join = (position: Position, loose: readonly Position[]) => {
    joined.set(position, { ...position, actual: loose.flatMap(({ actual }) => actual) });
    for (const row of loose) {
      joined.set(row, { ...row, actual: [] });
      matches.push({ transactionId: row.reference, leg: position.leg, reference: position.reference });
    }
  };
  const keyOf = (position: Position) => {
    const isOneSided = position.leg !== 'payout' && (isLoose(position) || position.actual.length === 0);
    const amount = totalOf(position.expected) + totalOf(position.actual);
    return isOneSided && amount !== 0 ? `${position.leg} ${amount}` : undefined;
  };

  for (const group of groupByKnown(positions, keyOf).values()) {
    for (const cluster of clustersOf(group)) {
      const [rows, open] = [cluster.filter(isLoose), cluster.filter((position) => !isLoose(position))];
      // Twins beside a single payment are that payment's duplicates.
      if (open.length === 1 && new Set(rows.map(dateOf)).size === 1 && isInTime(open[0]!, rows[0]!))
        join(open[0]!, rows);
      else if (open.length === rows.length && open.every((position, at) => isInTime(position, rows[at]!)))
        open.forEach((position, at) => join(position, [rows[at]!]));
    }
  }
  return { positions: positions.map((position) => joined.get(position) ?? position), matches };
}

function dateOf({ expected, actual }: Position): string {
  return (expected[0] ?? actual[0])?.date ?? '';
}

function isInTime(position: Position, row: Position): boolean {
  const days = daysBetween(dateOf(position), dateOf(row));
  return -TOLERANCE_DAYS.before <= days && days <= TOLERANCE_DAYS.after;
}

/** In order of date, and cut wherever a gap is too long for a match to cross it. */
function clustersOf(group: readonly Position[]): Position[][] {
  const clusters: Position[][] = [];
  let lastDate: string | undefined;
  for (const position of group.toSorted((a, b) => Date.parse(dateOf(a)) - Date.parse(dateOf(b)))) {
    if (lastDate === undefined || daysBetween(lastDate, dateOf(position)) > TOLERANCE_DAYS.after) clusters.push([]);
    clusters.at(-1)?.push(position);
    lastDate = dateOf(position);
  }
  return clusters;
}

/** True if a payout is off by just what breaks on its payments already report, so that one fault is not told twice. */
export function isExplained({ reference, expected, actual }: Position, payments: readonly Finding[]): boolean {
  const [carried, payout] = [expected[0], actual[0]];
  if (!carried || !payout) return false;
  const differenceOf = (findings: readonly Finding[]) => findings.reduce((sum, f) => sum + f.actual - f.expected, 0);
  const left = totalOf(expected) - totalOf(actual) - differenceOf(payments.filter((f) => f.payoutId === reference));
  // A row that is missing cannot say which payout it belongs to.
  const missing = payments.filter((f) => f.transactionIds.length === 0 && f.date <= payout.date);
  const recent = missing.filter(({ date }) => date >= carried.date);
  return left === 0 || left === differenceOf(recent) || missing.some((f) => left === differenceOf([f]));
}
