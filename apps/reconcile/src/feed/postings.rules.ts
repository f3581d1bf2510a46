import { entryOf, type Entry } from '@holdfast/ledger';
import type { Effect, Streams } from '@holdfast/rules';
import type { AccountState } from '../account/account.rules';
import type { LedgerAccount } from '../ledger/chart.rules';
import { Entries, postOnce } from '../ledger/entry.rules';
import type { BankRow, TransactionChange } from '../transaction/transaction.rules';

/** What only the processor can tell us of. Captures and refunds reach the ledger from the gateway. */
const BOOKED_TO: Partial<Record<string, LedgerAccount>> = {
  fee: 'processor_fees',
  payout: 'payouts_in_transit',
  dispute: 'disputes',
};

/** Books what the changes add or take back: one entry for all their fees, and one for each payout and dispute. */
export function processorPostings(
  streams: Streams,
  account: AccountState,
  changes: readonly TransactionChange[],
): Effect[] {
  if (account.role !== 'processor') return [];
  const entries = new Map<string, { kind: string; credit: LedgerAccount; amount: number }>();
  const book = ({ kind = 'capture', amount }: Pick<BankRow, 'kind' | 'amount'>, number: number, sign: number) => {
    const credit = BOOKED_TO[kind];
    if (!credit) return;
    const source = `${account.id}:${account.sequence}:${kind === 'fee' ? 'fees' : `${kind}-${number}`}`;
    entries.set(source, { kind, credit, amount: (entries.get(source)?.amount ?? 0) + sign * amount });
  };
  for (const change of changes) {
    book(change.row, change.row.number, change.change === 'removed' ? -1 : 1);
    if (change.change === 'modified') book(change.was, change.row.number, -1);
  }
  return postAll(
    streams,
    [...entries].map(([source, { kind, credit, amount }]) => ({
      source,
      entry: entryOf<LedgerAccount>(account.currency, { debit: 'processor_receivable', credit, amount }),
      kind,
    })),
  );
}

export function postAll(
  streams: Streams,
  entries: readonly { source: string; entry: Entry<LedgerAccount>; kind: string }[],
): Effect[] {
  // One read for all of them.
  streams.getAll(
    Entries,
    entries.map(({ source }) => source),
  );
  return entries.flatMap(({ source, entry, kind }) => postOnce(streams, source, entry, { kind }));
}
