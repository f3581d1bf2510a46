import type { Schemas } from '@holdfast/client';
import { Action } from '../kit/action';
import { CREATED } from '../kit/columns';
import { List } from '../kit/list';
import { Page } from '../kit/page';
import { useApi } from '../kit/scope';
import { Reference } from '../kit/values';

function Retry({ id, type }: Schemas['DeadLetter']) {
  const api = useApi();
  return (
    <Action
      name="Retry"
      title={`Retry ${type}`}
      isSmall
      needs="admin"
      run={(_entries, once) => api.post('/v1/dead-letters/{id}/retry', { path: { id }, ...once })}
    >
      <p>It runs again. If it fails, it comes back to this list.</p>
    </Action>
  );
}

export function DeadLetters() {
  return (
    <Page
      title="Dead letters"
      about="Messages and jobs that failed and were set aside. Remove the cause, then retry them."
    >
      <List
        name="Dead letters"
        route="/v1/dead-letters"
        columns={[
          {
            name: 'What',
            cell: ({ type, error }) => (
              <>
                {type}
                <small>{error}</small>
              </>
            ),
          },
          { name: 'Service', isExtra: true, cell: ({ service }) => service },
          {
            name: 'Holds up',
            isExtra: true,
            cell: ({ correlationId, storeId }) => <Reference id={correlationId} storeId={storeId} />,
          },
          CREATED,
          { name: '', isEnd: true, cell: (letter) => <Retry {...letter} /> },
        ]}
        empty={['Nothing is parked']}
      />
    </Page>
  );
}
