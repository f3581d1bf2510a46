import type { Schemas } from '@holdfast/client';
import { Action } from '../kit/action';
import { CREATED, CREATED_BY } from '../kit/columns';
import { CheckField, ChoiceField, TextField, type Entries } from '../kit/fields';
import { FileFields, FROM_THE_FILE, hintsOf } from '../kit/file-fields';
import { DATES } from '../kit/filters';
import { List } from '../kit/list';
import { Facts, Page, Section } from '../kit/page';
import { Loaded, useGet } from '../kit/queries';
import { useApi, usePaths } from '../kit/scope';
import { count, Day, Money, Reference, Status, When } from '../kit/values';
import { sourceOf } from './accounts';

function statementOutcome({ status, added, modified, removed, unchanged, withheld }: Schemas['BankStatement']) {
  if (status === 'applying') return <p>The file was read, and its rows are being added.</p>;
  return (
    <>
      <Facts of={{ Added: added, Changed: modified, Removed: removed, 'Already here': unchanged }} />
      {!!withheld && (
        <p className="notice">
          It lacks {count(withheld, 'stored row')}. To remove them, upload it again and agree to removals.
        </p>
      )}
    </>
  );
}

function UploadStatement({ id }: { id: string }) {
  const api = useApi();
  const queryOf = (entries: Entries) => ({
    ...hintsOf(entries),
    sign: entries.text<'inverted'>('sign'),
    account: entries.text('account'),
    confirmRemovals: !!entries.text('confirmRemovals'),
  });
  return (
    <Action
      name="Upload a statement"
      confirm="Upload"
      look="primary"
      needs="manage"
      run={(entries, once) =>
        api.post('/v1/accounts/{id}/statements', {
          path: { id },
          query: queryOf(entries),
          body: entries.file('file'),
          ...once,
        })
      }
      outcome={statementOutcome}
    >
      <FileFields
        about="camt.053, MT940, OFX or CSV. Rows that are here already are not added twice."
        columnsExample="date=Booked,amount=4"
      >
        <ChoiceField
          name="sign"
          label="Sign"
          options={[
            FROM_THE_FILE,
            ['normal', 'Positive is money in (normal)'],
            ['inverted', 'Positive is money out (inverted)'],
          ]}
        />
        <TextField name="account" label="Account number" hint="For a file that holds several accounts." />
        <CheckField name="confirmRemovals" label="Agree to removing many stored rows that it lacks" />
      </FileFields>
    </Action>
  );
}

function Refresh({ id, withheldRemovals }: Schemas['Account']) {
  const api = useApi();
  return (
    <Action
      name="Refresh"
      look="primary"
      needs="manage"
      run={(entries, once) =>
        api.post('/v1/accounts/{id}/refresh', {
          path: { id },
          body: { confirmRemovals: !!entries.text('confirmRemovals') },
          ...once,
        })
      }
    >
      <p>The bank is asked for this account's transactions now.</p>
      {withheldRemovals > 0 && (
        <CheckField
          name="confirmRemovals"
          label={`Remove the ${count(withheldRemovals, 'row')} that it no longer lists`}
        />
      )}
    </Action>
  );
}

export function Account({ id }: { id: string }) {
  const pathOf = usePaths();
  const query = useGet('/v1/accounts/{id}', { path: { id } });
  return (
    <Loaded query={query}>
      {(account) => (
        <Page
          title={account.name}
          about={
            <>
              {sourceOf(account)}.
              {account.polledAt && (
                <>
                  {' '}
                  Last asked <When time={account.polledAt} />.
                </>
              )}
            </>
          }
          back={['Transactions', pathOf('accounts')]}
          actions={account.source.type === 'statements' ? <UploadStatement id={id} /> : <Refresh {...account} />}
        >
          {account.error && <p className="notice">The last poll failed: {account.error}</p>}
          {account.withheldRemovals > 0 && (
            <p className="notice">
              The bank no longer lists {count(account.withheldRemovals, 'row')}. They stay until someone agrees to
              remove them.
            </p>
          )}
          <List
            name="Transactions"
            route="/v1/accounts/{id}/transactions"
            id={id}
            filters={[
              { name: 'reference', label: 'Reference' },
              {
                name: 'pending',
                label: 'Status',
                options: [
                  ['false', 'Posted'],
                  ['true', 'Pending'],
                ],
              },
              ...DATES,
            ]}
            columns={[
              { name: 'Date', cell: ({ date }) => <Day date={date} /> },
              {
                name: 'Description',
                cell: ({ description, pending }) => (
                  <>
                    {description} {pending && <Status of="pending" />}
                  </>
                ),
              },
              { name: 'For', isExtra: true, cell: ({ reference }) => reference && <Reference id={reference} /> },
              {
                name: 'Amount',
                isEnd: true,
                cell: ({ amount, currency }) => <Money amount={amount} currency={currency} isSigned />,
              },
            ]}
            empty={['No transactions yet']}
          />
          {account.source.type === 'statements' && (
            <Section title="Statements">
              <List
                name="Statements"
                route="/v1/accounts/{id}/statements"
                id={id}
                cursorName="statements"
                columns={[
                  {
                    name: 'Covers',
                    cell: ({ from, to }) =>
                      from &&
                      to && (
                        <>
                          <Day date={from} /> to <Day date={to} />
                        </>
                      ),
                  },
                  { name: 'Format', isExtra: true, cell: ({ format }) => format },
                  CREATED_BY,
                  CREATED,
                  { name: 'Rows', isEnd: true, cell: (statement) => statement.count },
                  { name: 'Added', isEnd: true, cell: ({ added }) => added },
                ]}
                empty={['No statements yet']}
              />
            </Section>
          )}
        </Page>
      )}
    </Loaded>
  );
}
