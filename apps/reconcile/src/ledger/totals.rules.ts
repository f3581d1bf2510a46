import type { Entry } from '@holdfast/ledger';
import type { EventFacts, Row } from '@holdfast/rules';

/**
 * Postings are added up by period at three scales: about 6 days, 35 minutes and 8 seconds. A balance at any instant is
 * then a few hundred totals, and the entries of one short period. Stored totals depend on these numbers.
 */
export const PERIOD_BITS = [29, 21, 13] as const;
export const SHORTEST_PERIOD_BITS = PERIOD_BITS[2];

/** A commit's entries share their time and so their lane. Replicas that commit at once thus seldom want the same row. */
const LANES = 4;

export function periodOf(timeMs: number, bits: number): number {
  return Math.floor(timeMs / 2 ** bits);
}

export function totalsOf({ currency, postings }: Entry, { storeId, time }: EventFacts): Row[] {
  const timeMs = Date.parse(time);
  const lane = timeMs % LANES;
  const rows: Row[] = [];
  for (const bits of PERIOD_BITS) {
    const period = periodOf(timeMs, bits);
    for (const { account, amount } of postings)
      rows.push({ store_id: storeId, account, bits, period, lane, currency, amount });
  }
  return rows;
}

/** From `first` up to, and without, `end`. */
export interface PeriodRange {
  readonly bits: number;
  readonly first: number;
  readonly end: number;
}

/** Divides all time before an instant into whole periods, and a rest that begins at `restFromMs`. */
export function periodsBefore(endMs: number): { ranges: PeriodRange[]; restFromMs: number } {
  let restFromMs = 0;
  const ranges = PERIOD_BITS.map((bits) => {
    const range = { bits, first: periodOf(restFromMs, bits), end: periodOf(Math.max(endMs, 0), bits) };
    restFromMs = range.end * 2 ** bits;
    return range;
  });
  return { ranges, restFromMs };
}
