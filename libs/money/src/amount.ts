/** The largest amount, in minor units. Sums of a few thousand of them are still exact in a double. */
export const MAX_AMOUNT = 999_999_999_999;

/** Adds amounts, and throws rather than round. Totals over unbounded sets belong in bigint. */
export function sumOf(amounts: readonly number[]): number {
  let total = 0;
  for (const amount of amounts) {
    total += amount;
    if (!Number.isSafeInteger(amount) || !Number.isSafeInteger(total)) {
      throw new RangeError(`${amount} cannot be added exactly as minor units`);
    }
  }
  return total;
}

/** Pours an amount into containers in order, each up to its capacity. What fits nowhere is left out. */
export function fillInOrder(amount: number, capacities: readonly number[]): number[] {
  let left = amount;
  return capacities.map((capacity) => {
    const share = Math.max(0, Math.min(left, capacity));
    left -= share;
    return share;
  });
}
