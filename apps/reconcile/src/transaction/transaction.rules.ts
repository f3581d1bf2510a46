import type { FeedRow } from '@holdfast/contracts';

/** A row as its source gave it. The currency is the account's. */
export interface BankRow extends Omit<FeedRow, 'id' | 'currency'> {
  /** The bank's own id, which may be absent, repeated or replaced. */
  readonly bankId?: string;
}

export interface Transaction extends BankRow {
  /** Its place in the account's change log when it was added, which names it for good. */
  readonly number: number;
  /** The pending transaction that this one replaced. */
  readonly pendingNumber?: number;
  /** For a row from a statement: the file's format, and when the bank made the file. */
  readonly format?: string;
  readonly asOf?: string;
}

export interface StoredTransaction extends Transaction {
  readonly isRemoved?: boolean;
}

export type TransactionChange =
  | { readonly change: 'added' | 'removed'; readonly row: Transaction }
  | {
      readonly change: 'modified';
      readonly row: Transaction;
      readonly was: Pick<BankRow, 'amount' | 'kind' | 'reference'>;
    };

export function transactionId(accountId: string, number: number): string {
  return `txn_${accountId.slice(4)}${number.toString(16).padStart(10, '0')}`;
}

export function parseTransactionId(id: string): { accountId: string; number: number } | undefined {
  const [, account, number] = /^txn_(.+)([0-9a-f]{10})$/.exec(id) ?? [];
  return number === undefined ? undefined : { accountId: `acc_${account}`, number: parseInt(number, 16) };
}

const DAY_MS = 86_400_000;

export function dayOf(timeMs: number): string {
  return new Date(timeMs).toISOString().slice(0, 10);
}

export function addDays(date: string, days: number): string {
  return dayOf(Date.parse(date) + days * DAY_MS);
}

export function daysBetween(from: string, to: string): number {
  return (Date.parse(to) - Date.parse(from)) / DAY_MS;
}

/** Items without a key are left out. */
export function groupByKnown<Item, Key>(
  items: Iterable<Item>,
  keyOf: (item: Item) => Key | undefined,
): Map<Key, Item[]> {
  const groups = Map.groupBy(items, keyOf);
  groups.delete(undefined);
  return groups as Map<Key, Item[]>;
}

/** What a stretch of the change log comes to: each row at most once, so that the three lists may be applied in any order. */
export function netChanges(changes: readonly TransactionChange[]): Record<TransactionChange['change'], Transaction[]> {
  const net = { added: [] as Transaction[], modified: [] as Transaction[], removed: [] as Transaction[] };
  for (const history of Map.groupBy(changes, ({ row }) => row.number).values()) {
    const { change, row } = history.at(-1)!;
    if (history[0]?.change !== 'added') net[change].push(row);
    else if (change !== 'removed') net.added.push(row);
  }
  return net;
}
