import { AUDIT_CHECKS, type AuditCheckName, type Backlog, type Finding, type ServiceName } from '@holdfast/contracts';

/** Work in flight is excused from the comparisons, so it must not be able to stay in flight for ever. */
const OVERDUE_MINUTES = 10;

const WAITING = {
  stream: (name: string) => `${name} streams in flight`,
  outbox: (name: string) => `unconfirmed messages to ${name}`,
  job: (name: string) => `due ${name} jobs`,
};

export function findingsIn(service: ServiceName, backlog: Backlog): Finding[] {
  return backlog.flatMap(({ kind, name, count, oldestAgeSeconds, oldestId }): Finding | [] => {
    const found = { count, examples: [oldestId] };
    if (kind === 'dead_letter') return { check: 'no_dead_letters', what: `${name} parked in ${service}`, ...found };
    const minutes = Math.floor(oldestAgeSeconds / 60);
    if (minutes < OVERDUE_MINUTES) return [];
    const what = `${WAITING[kind](name)} in ${service}, the oldest for ${minutes} minutes`;
    return { check: 'no_overdue_work', what, ...found };
  });
}

/** A due job alone is routine, such as a poll: one that moves money belongs to a stream in flight. */
export function inFlightIn(service: ServiceName, backlog: Backlog): string[] {
  return backlog.flatMap(({ kind, name, count, oldestId }) =>
    kind === 'stream' || kind === 'outbox' ? `${WAITING[kind](name)} in ${service}: ${count}, oldest ${oldestId}` : [],
  );
}

export function checksOf(findings: readonly Finding[]): { name: AuditCheckName; ok: boolean; detail: string }[] {
  return (Object.keys(AUDIT_CHECKS) as AuditCheckName[]).map((name) => {
    const faults = findings
      .filter(({ check }) => check === name)
      .map(({ what, count, examples }) => `Found ${what}: ${count}, such as ${examples.join('; ')}.`);
    return { name, ok: faults.length === 0, detail: faults.join(' ') || AUDIT_CHECKS[name] };
  });
}
