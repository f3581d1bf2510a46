import { useQuery } from '@tanstack/react-query';
import { holdfast } from '../../shell/api';
import { Facts, Page } from '../kit/page';
import { Loaded } from '../kit/queries';
import { Table } from '../kit/table';
import { label, Status, When } from '../kit/values';

export function Audit() {
  // It reads every service's books, so it runs when asked and not after each event.
  const report = useQuery({
    queryKey: ['office', 'audit'],
    queryFn: ({ signal }) => holdfast.get('/v1/audit', { signal, timeoutMs: 600_000 }),
    refetchOnWindowFocus: false,
  });
  const runAgain = (
    <button
      className="button"
      aria-disabled={report.isFetching}
      onClick={() => void report.refetch({ cancelRefetch: false })}
    >
      {report.isFetching ? 'Checking…' : 'Check again'}
    </button>
  );
  return (
    <Page title="Audit" about="Whether the services, the ledgers and the bank agree." actions={runAgain}>
      <Loaded query={report}>
        {({ ok, settled, checks, finishedAt }) => (
          <>
            <Facts
              kind="figures"
              of={{
                Verdict: ok ? 'All agree' : 'Something is wrong',
                'Work in flight': settled ? 'None' : 'Some',
                Checked: <When time={finishedAt} />,
              }}
            />
            <Table
              name="Checks"
              rows={checks.toSorted((a, b) => Number(a.ok) - Number(b.ok))}
              columns={[
                {
                  name: 'Check',
                  cell: ({ name, detail }) => (
                    <>
                      {label(name)}
                      <small>{detail}</small>
                    </>
                  ),
                },
                { name: 'Result', isEnd: true, cell: (check) => <Status of={check.ok ? 'passed' : 'failed'} /> },
              ]}
            />
          </>
        )}
      </Loaded>
    </Page>
  );
}
