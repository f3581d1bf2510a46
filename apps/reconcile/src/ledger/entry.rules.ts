import type { MoneyMovedData } from '@holdfast/contracts';
import { entryColumns, entryOf, type Entry } from '@holdfast/ledger';
import { defineAggregate, type Command, type Effect, type Streams } from '@holdfast/rules';
import { transferOf, type LedgerAccount } from './chart.rules';
import { totalsOf } from './totals.rules';

export interface EntryDetails {
  /** What happened, such as `card_captured` or `fee`. Several are joined by `+`. */
  readonly kind: string;
  /** What the processor's settlement row carries. */
  readonly settlementReference?: string;
  /** A person's reason for a correcting entry. */
  readonly note?: string;
}

export type EntryState = Entry<LedgerAccount> &
  EntryDetails & { readonly correlationId: string; readonly createdBy?: string };

type EntryPosted = { readonly type: 'EntryPosted' } & Entry<LedgerAccount> & EntryDetails;

/** A stream for each entry, with a single event. Its id is the entry's source, which can thus be posted only once. */
export const Entries = defineAggregate<EntryState, EntryPosted>({
  name: 'entry',
  table: 'ledger_entries',
  evolve: (_none, { type, ...entry }, { correlationId, actor }) => ({
    ...entry,
    correlationId,
    createdBy: entry.note === undefined ? undefined : (actor ?? undefined),
  }),
  columns: (entry) => ({ ...entryColumns(entry), settlement_reference: entry.settlementReference ?? null }),
  projections: [
    {
      table: 'ledger_totals',
      key: ['store_id', 'account', 'bits', 'period', 'lane', 'currency'],
      sums: ['amount'],
      rows: (event, _entry, facts) => totalsOf(event, facts),
    },
  ],
});

/** Posts an entry to the ledger of the command's store, unless its source has been posted. Sources are unique across stores. */
export function postOnce(
  streams: Streams,
  source: string,
  entry: Entry<LedgerAccount>,
  details: EntryDetails,
): Effect[] {
  if (entry.postings.length === 0 || streams.get(Entries, source)) return [];
  return [Entries.append(source, { type: 'EntryPosted', ...details, ...entry })];
}

export function postMovements({ source, currency, movements, settlementReference }: MoneyMovedData): Command {
  const entry = entryOf(currency, ...movements.map(transferOf));
  const kind = [...new Set(movements.map(({ kind }) => kind))].join('+');
  return {
    // A repeat is rare, so the entry is not looked for until its key has refused one.
    needs: [Entries.fresh(source)],
    decide: (streams) => postOnce(streams, source, entry, { kind, settlementReference }),
  };
}
