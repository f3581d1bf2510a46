import { isCurrency, sumOf } from '@holdfast/money';

/** Debits are positive and credits negative. */
export interface Posting<Account extends string = string> {
  readonly account: Account;
  readonly amount: number;
}

export interface Transfer<Account extends string = string> {
  readonly debit: Account;
  readonly credit: Account;
  readonly amount: number;
}

declare const balanced: unique symbol;

/** Postings in one currency that sum to zero. The brand keeps other code from making one. */
export interface Entry<Account extends string = string> {
  readonly currency: string;
  readonly postings: readonly Posting<Account>[];
  readonly [balanced]: true;
}

/** The entry for postings that came from outside, or undefined if they do not balance. */
export function entryFromPostings<Account extends string>(
  currency: string,
  postings: readonly Posting<Account>[],
): Entry<Account> | undefined {
  if (!isCurrency(currency)) throw new RangeError(`${currency} is not an ISO 4217 currency`);
  if (sumOf(postings.map(({ amount }) => amount)) !== 0) return undefined;
  const moving: readonly Posting<Account>[] = postings.filter(({ amount }) => amount !== 0);
  return { currency, postings: moving } as Entry<Account>;
}

/** Each transfer debits and credits the same amount, so the entry balances whatever they are. */
export function entryOf<Account extends string>(
  currency: string,
  ...transfers: readonly Transfer<Account>[]
): Entry<Account> {
  const net = new Map<Account, number>();
  for (const { debit, credit, amount } of transfers) {
    net.set(debit, sumOf([net.get(debit) ?? 0, amount]));
    net.set(credit, sumOf([net.get(credit) ?? 0, -amount]));
  }
  const entry = entryFromPostings(
    currency,
    Array.from(net, ([account, amount]) => ({ account, amount })),
  );
  if (!entry) throw new Error('transfers cannot be unbalanced');
  return entry;
}

/** An entry as the two parallel arrays of a table row; `amounts` is what the database's `is_balanced` checks. */
export function entryColumns({ currency, postings }: Entry): {
  currency: string;
  accounts: string[];
  amounts: number[];
} {
  return { currency, accounts: postings.map(({ account }) => account), amounts: postings.map(({ amount }) => amount) };
}

/** For migrations: `CHECK (is_balanced(amounts))`. Stored databases hold this text, so it must not change. */
export const CREATE_IS_BALANCED_V1 = `
  CREATE FUNCTION is_balanced(amounts bigint[]) RETURNS boolean LANGUAGE plpgsql IMMUTABLE STRICT AS $$
  DECLARE amount bigint; total bigint := 0;
  BEGIN
    FOREACH amount IN ARRAY amounts LOOP total := total + amount; END LOOP;
    RETURN total IS NOT DISTINCT FROM 0;
  END $$`;
