import type { Schemas } from '@holdfast/client';
import { useState } from 'react';
import { Link } from 'wouter';
import { formatDuration } from '../../shell/format';
import { Action } from '../kit/action';
import { STATUS } from '../kit/columns';
import { CheckField, ChoiceField, MoneyField, TextField, type Entries } from '../kit/fields';
import { DATES } from '../kit/filters';
import { List } from '../kit/list';
import { Facts, Page } from '../kit/page';
import { Loaded, useGet } from '../kit/queries';
import { useApi, usePaths } from '../kit/scope';
import { Day, KeyName, label, Money, Reference, When } from '../kit/values';
import { useLedgerAccounts, type LedgerAccount } from './ledger';

export function Breaks() {
  const pathOf = usePaths();
  return (
    <Page
      title="Breaks"
      about="Where the ledger and the bank disagree. A break closes by itself if the late side arrives."
    >
      <List
        name="Breaks"
        route="/v1/breaks"
        filters={[
          { name: 'status', label: 'Status', options: ['open', 'closed', 'resolved'] },
          {
            name: 'reason',
            label: 'Reason',
            options: ['missing_at_bank', 'missing_in_ledger', 'duplicate', 'amount_mismatch', 'correction_outdated'],
          },
          { name: 'reference', label: 'Reference' },
          ...DATES,
        ]}
        columns={[
          { name: 'Reason', cell: ({ reason }) => label(reason) },
          STATUS,
          { name: 'For', isExtra: true, cell: ({ reference }) => <Reference id={reference} /> },
          { name: 'Open for', isExtra: true, cell: ({ ageSeconds }) => formatDuration(ageSeconds * 1000) },
          { name: 'Difference', isEnd: true, cell: ({ amount }) => <Money amount={amount} /> },
        ]}
        linkOf={({ id }) => pathOf('breaks', id)}
        empty={['No breaks', 'The ledger and the bank agree.']}
      />
    </Page>
  );
}

/** The usual correction moves what the books expect to what the bank says. */
function CorrectionFields({ amount, leg }: Schemas['Break']) {
  const [isWanted, setWanted] = useState(false);
  const accounts = useLedgerAccounts();
  const asset = leg === 'deposit' ? 'bank' : 'processor_receivable';
  const [debit, credit] = amount > 0 ? [asset, 'reconciliation_differences'] : ['reconciliation_differences', asset];
  return (
    <>
      <CheckField
        name="isCorrected"
        label="Post a correcting entry"
        checked={isWanted}
        onChange={({ target }) => setWanted(target.checked)}
      />
      {isWanted && (
        <>
          <MoneyField name="amount" label="Amount" required initial={Math.abs(amount)} />
          <ChoiceField
            key={`debit ${accounts.length}`}
            name="debit"
            label="Debit"
            required
            options={accounts}
            defaultValue={debit}
          />
          <ChoiceField
            key={`credit ${accounts.length}`}
            name="credit"
            label="Credit"
            required
            options={accounts}
            defaultValue={credit}
          />
        </>
      )}
    </>
  );
}

function resolutionOf(entries: Entries): Schemas['ResolveBreak'] {
  const amount = entries.money('amount');
  const posting = (side: string, amount: number) => ({ account: entries.text<LedgerAccount>(side)!, amount });
  return {
    note: entries.text('note')!,
    postings: amount ? [posting('debit', amount), posting('credit', -amount)] : undefined,
  };
}

export function Break({ id }: { id: string }) {
  const [api, pathOf] = [useApi(), usePaths()];
  const query = useGet('/v1/breaks/{id}', { path: { id } });
  return (
    <Loaded query={query}>
      {(found) => (
        <Page
          title={label(found.reason)}
          status={found.status}
          about={found.detail}
          back={['Breaks', pathOf('breaks')]}
          actions={
            <Action
              name="Resolve"
              look="primary"
              needs="manage"
              when={found.status === 'open'}
              run={(entries, once) =>
                api.post('/v1/breaks/{id}/resolve', { path: { id }, body: resolutionOf(entries), ...once })
              }
            >
              <TextField
                name="note"
                label="Note"
                required
                maxLength={2000}
                hint="What you found out, for whoever reads the books later."
              />
              <CorrectionFields {...found} />
            </Action>
          }
        >
          <Facts
            kind="figures"
            of={{
              Expected: <Money amount={found.expected} />,
              Actual: <Money amount={found.actual} />,
              Difference: <Money amount={found.amount} />,
            }}
          />
          <Facts
            of={{
              For: <Reference id={found.reference} />,
              Booked: <Day date={found.date} />,
              Opened: <When time={found.createdAt} />,
              Ended: found.closedAt && <When time={found.closedAt} />,
              'Resolved by': found.resolvedBy && <KeyName id={found.resolvedBy} />,
              Note: found.note,
              Account: found.accountId && (
                <Link href={`${pathOf('accounts', found.accountId)}?from=${found.date}&to=${found.date}`}>
                  That day's transactions
                </Link>
              ),
              Correction: found.entryId && (
                <Link href={`${pathOf('entries')}?correlationId=${id}`}>Its ledger entry</Link>
              ),
            }}
          />
        </Page>
      )}
    </Loaded>
  );
}
