import type { Schemas } from '@holdfast/client';
import { FUNDINGS, type Funding } from '@holdfast/contracts';
import { formatMoney } from '../../shell/format';
import { Action } from '../kit/action';
import { CREATED, CREATED_BY, STATUS } from '../kit/columns';
import { ChoiceField, type Entries } from '../kit/fields';
import { FileFields, hintsOf } from '../kit/file-fields';
import { List } from '../kit/list';
import { Facts, Page } from '../kit/page';
import { useApi, usePaths } from '../kit/scope';
import { count, Money } from '../kit/values';

function Tally(report: Schemas['GiftImportReport']) {
  const cards = (part: Schemas['GiftImportPart']) =>
    `${count(part.count, 'card')}, ${formatMoney(part.total, report.currency)}`;
  return (
    <Facts
      of={{
        [report.dryRun ? 'To be imported' : 'Imported']: <strong>{cards(report)}</strong>,
        'Of those, frozen': report.blocked.count > 0 && cards(report.blocked),
        'Of those, expired': report.expired.count > 0 && cards(report.expired),
        'Already here': report.skipped > 0 && count(report.skipped, 'card'),
      }}
    />
  );
}

function ImportCards() {
  const api = useApi();
  const send = (entries: Entries, dryRun: boolean, once = {}) => {
    const query = { ...hintsOf(entries), funding: entries.text<Funding>('funding'), dryRun };
    return api.post('/v1/gift-cards/imports', { query, body: entries.file('file'), retryForMs: 60_000, ...once });
  };
  return (
    <Action
      name="Import a file"
      confirm="Import"
      look="primary"
      needs="manage"
      preview={async (entries) => <Tally {...await send(entries, true)} />}
      run={(entries, once) => send(entries, false, once)}
      outcome={(report) =>
        report.status === 'staging' ? (
          <p>It is still being imported. The list will show how it ends.</p>
        ) : (
          <Tally {...report} />
        )
      }
    >
      <ChoiceField name="funding" label="Kind" options={FUNDINGS} />
      <FileFields about="CSV, with a code and a balance for each card." columnsExample="code=Serial,balance=3" />
    </Action>
  );
}

function Undo(done: Schemas['GiftImport']) {
  const api = useApi();
  return (
    <Action
      name="Undo"
      title="Undo this import"
      look="danger"
      isSmall
      needs="manage"
      when={done.status === 'active'}
      run={(_entries, once) => api.post('/v1/gift-cards/imports/{id}/undo', { path: { id: done.id }, ...once })}
    >
      <p>Its {count(done.count, 'card')} will stop working. This is refused if any has been used.</p>
    </Action>
  );
}

export function Imports() {
  const pathOf = usePaths();
  return (
    <Page
      title="Gift card imports"
      about="Cards that were sold through another system. A file is imported whole or not at all."
      actions={<ImportCards />}
    >
      <List
        name="Imports"
        route="/v1/gift-cards/imports"
        columns={[
          { name: 'Cards', cell: (each) => count(each.count, 'card') },
          STATUS,
          CREATED_BY,
          CREATED,
          { name: 'Value', isEnd: true, cell: ({ total }) => <Money amount={total} /> },
          { name: '', isEnd: true, cell: (each) => <Undo {...each} /> },
        ]}
        linkOf={({ id }) => `${pathOf('gift-cards')}?importId=${id}`}
        empty={['No imports yet']}
      />
    </Page>
  );
}
