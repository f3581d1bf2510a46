import type { Fact, VersionedFact } from '@holdfast/contracts';

/** A page of facts must fit one NATS message. */
const PAGE = 2500;
/** Sorts after every character of an id. */
const HIGHEST = '~';

export interface FactSource {
  page(first: string, last: string, limit: number): Promise<readonly Fact[]>;
  versioned(keys: readonly string[]): Promise<readonly VersionedFact[]>;
}

export interface Disagreement {
  readonly key: string;
  readonly left: string | null;
  readonly right: string | null;
}

/** Walks two services' facts in step, a page at a time, and gives those on which they really disagree. */
export async function* disagreements(left: FactSource, right: FactSource, limit = PAGE): AsyncGenerator<Disagreement> {
  const endOf = (page: readonly Fact[]) => (page.length === limit ? page.at(-1)?.[0] : undefined);
  for (let first = ''; ;) {
    const ours = await left.page(first, HIGHEST, limit);
    const theirs = await right.page(first, endOf(ours) ?? HIGHEST, limit);
    const last = endOf(theirs) ?? endOf(ours) ?? HIGHEST;
    const suspects = differingKeys(
      ours.filter(([key]) => key <= last),
      theirs,
    );
    while (suspects.length > 0) yield* await confirm(left, right, suspects.splice(0, limit));
    if (last === HIGHEST) return;
    first = last + HIGHEST;
  }
}

function differingKeys(ours: readonly Fact[], theirs: readonly Fact[]): string[] {
  const unmatched = new Map(theirs);
  const keys: string[] = [];
  for (const [key, value] of ours) {
    if (value !== (unmatched.get(key) ?? null)) keys.push(key);
    unmatched.delete(key);
  }
  for (const [key, value] of unmatched) if (value !== null) keys.push(key);
  return keys;
}

/**
 * The services share no snapshot, so a suspect is read left, right, and left again. If the left kept its version, both
 * values were true at one instant. If neither side had anything under way, nothing will ever make them equal.
 */
async function confirm(left: FactSource, right: FactSource, keys: readonly string[]): Promise<Disagreement[]> {
  const before = await left.versioned(keys);
  const other = await right.versioned(keys);
  const after = await left.versioned(keys);
  return keys.flatMap((key, index) => {
    const [ours, theirs, oursAgain] = [before[index]!, other[index]!, after[index]!];
    const isInFlight = ours.isBusy || theirs.isBusy || ours.version !== oursAgain.version;
    return isInFlight || ours.value === theirs.value ? [] : { key, left: ours.value, right: theirs.value };
  });
}
