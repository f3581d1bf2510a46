import { disagreements, MAX_EXAMPLES, type FactSource } from '@holdfast/audit';
import {
  auditOf,
  AuditProgress,
  operationsOf,
  SERVICES,
  type AuditCheckName,
  type Backlog,
  type Finding,
  type ServiceName,
} from '@holdfast/contracts';
import { Unavailable } from '@holdfast/event-store';
import { Bus, Queries } from '@holdfast/messaging';
import { Injectable } from '@nestjs/common';
import { randomUUID } from 'node:crypto';
import type { AuditReport } from './audit.dto';
import { checkFailedBy, COMPARISONS, type Comparison, type Side } from './comparisons';
import { checksOf, findingsIn, inFlightIn } from './report.rules';

const ANSWER_LIMIT_MS = 15_000;
const SELF_CHECK_LIMIT_MS = 3600_000;
/** The merchant service keeps no money. */
const BOOKKEEPERS = SERVICES.filter((service) => service !== 'merchant');

/** Few, so that the audit leaves most of each database to payments. */
const LANES = 2;

/** If a task fails, no further one begins, and those under way end first. */
async function inLanes(tasks: readonly (() => Promise<Finding[]>)[]): Promise<Finding[]> {
  const results: Finding[][] = [];
  const errors: unknown[] = [];
  const waiting = tasks.entries();
  const lane = async () => {
    for (const [index, task] of waiting) {
      if (errors.length === 0) results[index] = await task().catch((error: unknown) => (errors.push(error), []));
    }
  };
  await Promise.all(Array.from({ length: LANES }, lane));
  if (errors.length > 0) throw errors[0];
  return results.flat();
}

/** Runs the audit. It throws Unavailable if a service is away. */
@Injectable()
export class Auditor {
  constructor(
    private readonly queries: Queries,
    private readonly bus: Bus,
  ) {}

  async run(): Promise<AuditReport> {
    const startedAt = new Date().toISOString();
    const before = await this.backlogs();
    const findings = await inLanes([
      ...BOOKKEEPERS.map((service) => () => this.selfCheck(service)),
      ...COMPARISONS.map((comparison) => () => this.compare(comparison)),
    ]);
    // Work passes from service to service, so a single look at each could miss it.
    const after = await this.backlogs();
    findings.push(...SERVICES.flatMap((service, index) => findingsIn(service, after[index]!)));
    const inFlight = SERVICES.flatMap((service, index) => inFlightIn(service, after[index]!));
    const wasQuiet = SERVICES.every((service, index) => inFlightIn(service, before[index]!).length === 0);
    return {
      ok: findings.length === 0,
      settled: wasQuiet && inFlight.length === 0,
      inFlight,
      checks: checksOf(findings),
      startedAt,
      finishedAt: new Date().toISOString(),
    };
  }

  private backlogs(): Promise<Backlog[]> {
    return Promise.all(SERVICES.map((service) => this.queries.ask(operationsOf(service).backlog, {}, ANSWER_LIMIT_MS)));
  }

  /** Waits for as long as the service says that it is at work. */
  private selfCheck(service: ServiceName): Promise<Finding[]> {
    const ticket = randomUUID();
    return new Promise((resolve, reject) => {
      const silence = setTimeout(() => {
        stopListening();
        reject(new Unavailable(`The ${service} service did not answer.`));
      }, ANSWER_LIMIT_MS);
      const stopListening = this.bus.listen(AuditProgress, (heard) => heard.ticket === ticket && silence.refresh());
      void this.queries
        .ask(auditOf(service).selfCheck, { ticket }, SELF_CHECK_LIMIT_MS)
        .then(resolve, reject)
        .finally(() => {
          clearTimeout(silence);
          stopListening();
        });
    });
  }

  private async compare(comparison: Comparison): Promise<Finding[]> {
    const { what, prefix, left, right } = comparison;
    const findings = new Map<AuditCheckName, Finding>();
    for await (const found of disagreements(this.sourceOf(left, right), this.sourceOf(right, left))) {
      const check = checkFailedBy(comparison, found);
      if (!check) continue;
      const { count = 0, examples = [] } = findings.get(check) ?? {};
      const views = `${left.service} has ${found.left ?? 'nothing'}, ${right.service} has ${found.right ?? 'nothing'}`;
      const example = `${prefix}_${found.key} (${views})`;
      findings.set(check, { check, what, count: count + 1, examples: [...examples, example].slice(0, MAX_EXAMPLES) });
    }
    return [...findings.values()];
  }

  private sourceOf({ service, set }: Side, { service: peer }: Side): FactSource {
    const { facts, versionedFacts } = auditOf(service);
    return {
      page: (first, last, limit) => this.queries.ask(facts, { set, first, last, limit }, ANSWER_LIMIT_MS),
      versioned: (keys) => this.queries.ask(versionedFacts, { set, keys, peer }, ANSWER_LIMIT_MS),
    };
  }
}
