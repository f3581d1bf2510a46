import type { Schemas } from '@holdfast/client';
import { Link, useSearchParams } from 'wouter';
import { formatDuration, formatMoney } from '../../shell/format';
import { Empty } from '../../shell/states';
import { Page, Section } from '../kit/page';
import { Loaded, useGet } from '../kit/queries';
import { usePaths, useStore } from '../kit/scope';
import { Table } from '../kit/table';
import { count } from '../kit/values';
import { CHECKOUT_COLUMNS } from '../sales/checkouts';
import { Attention } from './attention';
import { Chart } from './chart';

const PERIODS = {
  hour: { name: 'Last hour', stamp: { hour: 'numeric', minute: '2-digit' } },
  day: { name: '24 hours', stamp: { weekday: 'short', hour: 'numeric' } },
  month: { name: '30 days', stamp: { month: 'short', day: 'numeric' } },
} as const;

type Period = keyof typeof PERIODS;
type Bucket = Schemas['SummaryBucket'];

const answered = ({ approved, declined }: Bucket) => approved + declined;
const ratio = (part: number, whole: number) => (whole > 0 ? part / whole : null);
// Rounded down, so that 100% means that none was declined.
const percent = (share: number) => `${(Math.floor(share * 1000 + 1e-9) / 10).toLocaleString()}%`;

function Charts({ buckets, period }: { buckets: Bucket[]; period: Period }) {
  const { currency, timeZone } = useStore();
  const stamp = new Intl.DateTimeFormat(undefined, { ...PERIODS[period].stamp, timeZone });
  const sum = (of: (bucket: Bucket) => number) => buckets.reduce((total, bucket) => total + of(bucket), 0);
  const points = (of: (bucket: Bucket) => number | null) =>
    buckets.map((bucket) => ({ when: stamp.format(new Date(bucket.start)), value: of(bucket) }));
  const [approved, all] = [sum((bucket) => bucket.approved), sum(answered)];
  return (
    <div className="charts">
      <Chart
        name="Volume"
        note={`${count(approved, 'checkout')}, before refunds`}
        total={sum(({ volume }) => volume)}
        points={points(({ volume }) => volume || null)}
        format={(amount) => formatMoney(amount, currency)}
      />
      <Chart
        name="Approval rate"
        note={`${(all - approved).toLocaleString()} declined`}
        total={ratio(approved, all)}
        points={points((bucket) => ratio(bucket.approved, answered(bucket)))}
        format={percent}
        top={1}
      />
      <Chart
        name="Latency"
        note="Mean time to an answer"
        total={ratio(
          sum((bucket) => (bucket.meanLatencyMs ?? 0) * answered(bucket)),
          all,
        )}
        points={points(({ meanLatencyMs }) => meanLatencyMs)}
        format={formatDuration}
      />
    </div>
  );
}

export function Overview() {
  const [{ name }, pathOf] = [useStore(), usePaths()];
  const [search, setSearch] = useSearchParams();
  const periods = Object.keys(PERIODS) as Period[];
  const period = periods.find((each) => each === search.get('period')) ?? 'hour';
  const summary = useGet('/v1/checkouts/summary', { query: { period } });
  const latest = useGet('/v1/checkouts', { query: { limit: 6 } });
  const picker = (
    <div className="segments" role="group" aria-label="Period">
      {periods.map((each) => (
        <button
          key={each}
          className="button small"
          aria-pressed={each === period}
          onClick={() => setSearch({ period: each })}
        >
          {PERIODS[each].name}
        </button>
      ))}
    </div>
  );
  return (
    <Page title={name} actions={picker}>
      <Attention />
      <Loaded query={summary}>{({ data }) => <Charts buckets={data} period={period} />}</Loaded>
      <Section title="Latest checkouts" actions={<Link href={pathOf('checkouts')}>See all</Link>}>
        <Loaded query={latest}>
          {({ data }) =>
            data.length > 0 ? (
              <Table
                name="Latest checkouts"
                rows={data}
                columns={CHECKOUT_COLUMNS}
                linkOf={({ id }) => pathOf('checkouts', id)}
              />
            ) : (
              <div className="panel">
                <Empty title="No checkouts yet">They appear here as they happen.</Empty>
              </div>
            )
          }
        </Loaded>
      </Section>
    </Page>
  );
}
