import { toMajorUnits } from '@holdfast/money';
import { UnreadableFile, type Hint } from '@holdfast/spreadsheet';
import type { Statement } from './statement';

/** The file contradicts itself. */
export class UnbalancedStatement extends UnreadableFile {
  /** What the file states, less what its entries come to, in minor units. */
  readonly difference: number;

  constructor(
    computed: bigint,
    stated: number,
    currency: string,
    where: { line?: number; advice?: string; hint?: Hint } = {},
  ) {
    const difference = BigInt(stated) - computed;
    const [off, sum, given] = [difference < 0n ? -difference : difference, computed, stated].map((amount) =>
      toMajorUnits(amount, currency),
    );
    const [start, end] =
      where.line === undefined ? ['The opening', 'closing balance'] : ['the earlier', 'balance here'];
    const problem = `${start} balance plus the entries is ${sum}, but the ${end} is ${given}: the file is off by ${off} ${currency}.`;
    super({ problem: where.advice ? `${problem} ${where.advice}` : problem, hint: where.hint }, where.line);
    this.difference = Number(difference);
  }
}

export function checkBalances({ opening, closing, entries }: Statement, currency: string): void {
  if (opening === undefined || closing === undefined) return;
  const computed = entries.reduce(
    (sum, { amount, pending }) => (pending ? sum : sum + BigInt(amount)),
    BigInt(opening),
  );
  if (computed !== BigInt(closing)) throw new UnbalancedStatement(computed, closing, currency);
}

export interface Step {
  readonly amount: number;
  /** After this row. */
  readonly balance?: number;
  readonly line: number;
}

export interface Run {
  readonly opening?: number;
  readonly closing?: number;
  /** How many rows do not follow from the one before, and the first of them. */
  readonly faults: number;
  readonly fault?: { readonly computed: number; readonly stated: number; readonly line: number };
}

/** Follows a running balance down the file, up it, or in whatever order its rows link up. */
export function followBalance(steps: readonly Step[]): Run {
  const best = followInOrder(steps);
  return best.faults === 0 ? best : (inAnyOrder(steps) ?? best);
}

export function followInOrder(steps: readonly Step[]): Run {
  const [down, up] = [follow(steps), follow(steps.toReversed())];
  return up.faults < down.faults ? up : down;
}

function follow(steps: readonly Step[]): Run {
  let opening: number | undefined;
  let fault: Run['fault'];
  let [running, faults] = [0, 0];
  for (const { amount, balance, line } of steps) {
    running += amount;
    if (balance === undefined) continue;
    if (opening === undefined) opening = balance - running;
    else if (running !== balance && faults++ === 0) fault = { computed: running, stated: balance, line };
    running = balance;
  }
  return { opening, closing: opening === undefined ? undefined : running, faults, fault };
}

/** Banks sort a day's rows in one way and book them in another. Then each balance but the last starts some other row. */
function inAnyOrder(steps: readonly Step[]): Run | undefined {
  const surplus = new Map<number, number>();
  for (const { amount, balance } of steps) {
    if (balance === undefined) return undefined;
    surplus.set(balance, (surplus.get(balance) ?? 0) + 1);
    surplus.set(balance - amount, (surplus.get(balance - amount) ?? 0) - 1);
  }
  const ends = [...surplus].filter(([, count]) => count !== 0).sort(([, a], [, b]) => a - b);
  if (ends.length > 2 || ends.some(([, count]) => Math.abs(count) > 1)) return undefined;
  return { opening: ends[0]?.[0], closing: ends[1]?.[0], faults: 0 };
}
