import type { Schemas } from '@holdfast/client';
import { useQuery } from '@tanstack/react-query';
import { holdfast } from '../shell/api';
import { inWords } from '../shell/format';
import { messageOf } from '../shell/states';
import { useLiveRefresh } from '../shell/use-live-refresh';

type Report = Schemas['AuditReport'];

const AUDIT_KEY = ['town', 'audit'];
const QUIET_MS = 60_000;

/** The audit reads every record, so it is given at most a tenth of the time. */
function restMs(report: Report | undefined): number {
  return Math.max(3000, report ? 10 * (Date.parse(report.finishedAt) - Date.parse(report.startedAt)) : 0);
}

function verdictOf(report: Report | undefined, error: unknown): [tone: string, verdict: string, detail: string] {
  if (error) return ['warn', 'The audit cannot run', messageOf(error)];
  if (!report) return ['', 'Auditing…', ''];
  const { ok, settled, checks } = report;
  const failed = checks.filter((check) => !check.ok).map(({ name }) => inWords(name));
  if (!ok) return ['bad', 'The audit fails', failed.join(', ')];
  return [
    'good',
    'The books balance',
    `All ${checks.length} checks pass. ${settled ? 'Nothing is' : 'Work is'} in flight.`,
  ];
}

export function AuditStrip() {
  const { data: report, error } = useQuery({
    queryKey: AUDIT_KEY,
    queryFn: () => holdfast.get('/v1/audit', { query: { maxAgeSeconds: 1 }, retryForMs: 0, timeoutMs: 0 }),
    refetchInterval: ({ state: { data, error } }) => Math.max(restMs(data), data?.settled && !error ? QUIET_MS : 0),
  });
  useLiveRefresh(AUDIT_KEY, ({ aggregate }) => aggregate !== 'account', restMs(report));
  const [tone, verdict, detail] = verdictOf(report, error);

  return (
    <details className={`audit-strip ${tone}`}>
      <summary>
        <strong role="status" aria-label="Audit">
          {verdict}
        </strong>
        <span>{detail}</span>
        {report && !error && (
          <time dateTime={report.finishedAt}>{new Date(report.finishedAt).toLocaleTimeString()}</time>
        )}
      </summary>
      <ul className="checks">
        {report?.checks.map(({ name, ok, detail }) => (
          <li key={name} className={ok ? 'holds' : 'fails'}>
            {detail}
          </li>
        ))}
      </ul>
    </details>
  );
}
