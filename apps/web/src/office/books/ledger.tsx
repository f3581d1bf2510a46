import type { Schemas } from '@holdfast/client';
import { useSearchParams } from 'wouter';
import { Action } from '../kit/action';
import { CREATED } from '../kit/columns';
import { ChoiceField, TextField, type Entries } from '../kit/fields';
import { DATES, Filters } from '../kit/filters';
import { List } from '../kit/list';
import { Page } from '../kit/page';
import { Loaded, useGet } from '../kit/queries';
import { useApi, usePaths } from '../kit/scope';
import { Table } from '../kit/table';
import { KeyName, label, Money, Reference } from '../kit/values';

export type LedgerAccount = Schemas['LedgerPosting']['account'];

/** The chart of accounts, as the balances list it. */
export function useLedgerAccounts(): LedgerAccount[] {
  return useGet('/v1/ledger/balances', {}).data?.data.map(({ account }) => account) ?? [];
}

function Export() {
  const api = useApi();
  async function save(entries: Entries): Promise<void> {
    const query = {
      format: entries.text<'csv' | 'hledger'>('format'),
      from: entries.text('from'),
      to: entries.text('to'),
    };
    const href = URL.createObjectURL(await (await api.download('/v1/ledger/export', { query })).blob());
    Object.assign(document.createElement('a'), {
      href,
      download: query.format === 'csv' ? 'ledger.csv' : 'ledger.journal',
    }).click();
    URL.revokeObjectURL(href);
  }
  return (
    <Action name="Export" title="Export the ledger" confirm="Download" needs="books" run={save}>
      <ChoiceField
        name="format"
        label="Format"
        options={[
          ['csv', 'CSV, for a spreadsheet'],
          ['hledger', 'hledger journal'],
        ]}
      />
      <TextField name="from" label="From" type="date" />
      <TextField name="to" label="To" type="date" />
    </Action>
  );
}

export function Balances() {
  const pathOf = usePaths();
  const [search, setSearch] = useSearchParams();
  const asOf = search.get('asOf') ?? undefined;
  const balances = useGet('/v1/ledger/balances', { query: { asOf } });
  return (
    <Page title="Ledger" about="Debits equal credits. Open an account to see its entries." actions={<Export />}>
      <div className="list">
        <Filters
          filters={[{ name: 'asOf', label: 'At the end of', kind: 'date' }]}
          values={asOf ? { asOf } : {}}
          onChange={(next) => setSearch({ ...next })}
        />
        <Loaded query={balances}>
          {({ data }) => (
            <Table
              name="Balances"
              rows={data.toSorted((a, b) => Number(a.balance === 0) - Number(b.balance === 0))}
              columns={[
                { name: 'Account', cell: ({ account }) => label(account) },
                { name: 'Type', isExtra: true, cell: ({ type }) => label(type) },
                { name: 'Debit', isEnd: true, cell: ({ balance }) => balance >= 0 && <Money amount={balance} /> },
                { name: 'Credit', isEnd: true, cell: ({ balance }) => balance < 0 && <Money amount={-balance} /> },
              ]}
              linkOf={({ account }) =>
                `${pathOf('entries')}?${new URLSearchParams({ account, ...(asOf && { to: asOf }) })}`
              }
            />
          )}
        </Loaded>
      </div>
    </Page>
  );
}

function Postings({ postings }: Schemas['LedgerEntry']) {
  return (
    <ul className="postings">
      {postings.map(({ account, amount }, index) => (
        <li key={index}>
          <span>{label(account)}</span>
          <span>
            <Money amount={Math.abs(amount)} />{' '}
            <abbr title={amount < 0 ? 'Credit' : 'Debit'}>{amount < 0 ? 'Cr' : 'Dr'}</abbr>
          </span>
        </li>
      ))}
    </ul>
  );
}

function EntryName({ kind, correlationId, note, createdBy }: Schemas['LedgerEntry']) {
  return (
    <>
      {label(kind.replaceAll('+', ', '))}
      <small>
        <Reference id={correlationId} /> {note}{' '}
        {createdBy && (
          <>
            (<KeyName id={createdBy} />)
          </>
        )}
      </small>
    </>
  );
}

export function LedgerEntries() {
  const accounts = useLedgerAccounts();
  return (
    <Page title="Ledger entries" actions={<Export />}>
      <List
        name="Ledger entries"
        route="/v1/ledger/entries"
        filters={[
          { name: 'account', label: 'Account', options: accounts },
          { name: 'correlationId', label: 'Checkout or card id' },
          ...DATES,
        ]}
        columns={[
          { name: 'Entry', cell: (entry) => <EntryName {...entry} /> },
          CREATED,
          { name: 'Postings', cell: (entry) => <Postings {...entry} /> },
        ]}
        empty={['No entries yet', 'Each movement of money posts one.']}
      />
    </Page>
  );
}
