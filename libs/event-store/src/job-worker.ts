import type { Command } from '@holdfast/rules';
import { log, SpanKind, startSpan, traceIdOf } from '@holdfast/telemetry';
import { randomUUID } from 'node:crypto';
import type { DataSource } from 'typeorm';
import { LEASE_MS, type StoredJob } from './batch';
import { parkJob } from './dead-letters';
import type { Origin } from './envelope';
import { isOutage } from './failure';
import { repeat } from './repeat';
import type { Runner } from './runner';

/** Finds distant jobs, and those that another process left. This process's own near ones are looked for when they fall due. */
const POLL_MS = 1000;
const TICK_MS = 100;
const NEAR_MS = 10_000;
const RUNS_BEFORE_PARKING = 5;
const NO_CHANGE: Command = { decide: () => [] };

export interface JobRun {
  readonly key: string;
  /** 1 the first time. More means that an earlier run threw or died, and may have done its work. */
  readonly run: number;
  readonly origin: Origin;
}

export interface JobHandler {
  /** The most that one process runs at once. */
  readonly concurrency: number;
  run(payload: unknown, run: JobRun): Promise<Command | undefined>;
}

/** Runs durable jobs under a lease. A job is deleted by the commit of its result, unless it was scheduled again. */
export class JobWorker {
  private readonly handlers = new Map<string, JobHandler>();
  private readonly running = new Map<StoredJob, { leasedAtMs: number; done: Promise<void> }>();
  private readonly counts = new Map<string, number>();
  /** Kinds that may have more jobs due than there were slots. */
  private readonly backlog = new Set<string>();
  private readonly dueTicks = new Set<number>();
  private polledAtMs = 0;
  private claiming: Promise<void> | undefined;
  private stops: (() => void)[] = [];

  constructor(
    private readonly database: DataSource,
    private readonly runner: Runner,
  ) {
    runner.freeJobSlots = (kind) => this.freeSlots(kind);
    runner.onCommit(({ jobs }) => jobs.forEach((job) => (job.runs > 0 ? this.begin(job) : this.expect(job))));
  }

  handle(kind: string, handler: JobHandler): void {
    this.handlers.set(kind, handler);
  }

  start(): void {
    if (this.handlers.size === 0) return;
    this.stops = [
      repeat('claiming jobs', TICK_MS, () => this.poll()),
      repeat('renewing leases', LEASE_MS / 4, () => this.renew()),
    ];
  }

  async stop(): Promise<void> {
    for (const stop of this.stops.splice(0)) stop();
    await Promise.all([...this.running.values()].map(({ done }) => done));
  }

  private freeSlots(kind: string): number {
    return this.stops.length === 0 ? 0 : (this.handlers.get(kind)?.concurrency ?? 0) - (this.counts.get(kind) ?? 0);
  }

  private expect({ due_at }: StoredJob): void {
    const dueAtMs = Date.parse(due_at);
    if (dueAtMs < Date.now() + NEAR_MS) this.dueTicks.add(Math.ceil(dueAtMs / TICK_MS));
  }

  private async poll(): Promise<void> {
    const nowMs = Date.now();
    const due = [...this.dueTicks].filter((tick) => tick * TICK_MS <= nowMs);
    if (due.length === 0 && nowMs < this.polledAtMs + POLL_MS) return;
    for (const tick of due) this.dueTicks.delete(tick);
    await this.claim();
    this.polledAtMs = nowMs;
  }

  private claim(): Promise<void> {
    return (this.claiming ??= this.claimDue().finally(() => (this.claiming = undefined)));
  }

  private async claimDue(): Promise<void> {
    const wanted = [...this.handlers.keys()]
      .map((kind) => ({ kind, slots: this.freeSlots(kind) }))
      .filter(({ slots }) => slots > 0);
    if (wanted.length === 0) return;
    const nowMs = Date.now();
    const [jobs] = await this.database.query<[StoredJob[], number]>(
      `UPDATE jobs SET due_at = $4, lease = $5, runs = runs + 1 WHERE id = ANY(ARRAY(
         SELECT due.id FROM unnest($1::text[], $2::int[]) AS wanted (kind, slots), LATERAL (
           SELECT id FROM jobs WHERE kind = wanted.kind COLLATE "C" AND due_at <= $3 ORDER BY due_at LIMIT slots FOR UPDATE SKIP LOCKED
         ) AS due)) RETURNING *`,
      [
        wanted.map(({ kind }) => kind),
        wanted.map(({ slots }) => slots),
        new Date(nowMs),
        new Date(nowMs + LEASE_MS),
        randomUUID().slice(0, 8),
      ],
    );
    for (const job of jobs) this.begin(job);
    for (const { kind, slots } of wanted) {
      if (jobs.filter((job) => job.kind === kind).length === slots) this.backlog.add(kind);
      else this.backlog.delete(kind);
    }
  }

  private async renew(): Promise<void> {
    const nowMs = Date.now();
    const jobs = [...this.running]
      .filter(([, { leasedAtMs }]) => leasedAtMs < nowMs - LEASE_MS / 4)
      .map(([job]) => job);
    if (jobs.length === 0) return;
    await this.database.query(
      `UPDATE jobs SET due_at = $3 WHERE id = ANY(ARRAY(
         SELECT id FROM jobs WHERE id = ANY($1) AND id || lease = ANY($2) FOR UPDATE SKIP LOCKED))`,
      [jobs.map(({ id }) => id), jobs.map(({ id, lease }) => id + lease), new Date(nowMs + LEASE_MS)],
    );
  }

  private begin(job: StoredJob): void {
    const { kind } = job;
    this.counts.set(kind, (this.counts.get(kind) ?? 0) + 1);
    const done = this.run(job).finally(() => {
      this.running.delete(job);
      this.counts.set(kind, this.counts.get(kind)! - 1);
      // The poll reports a database that is away.
      if (this.backlog.has(kind) && this.freeSlots(kind) >= this.handlers.get(kind)!.concurrency / 2)
        this.claim().catch(() => undefined);
    });
    this.running.set(job, { leasedAtMs: Date.now(), done });
  }

  private async run(job: StoredJob): Promise<void> {
    const { id, kind, payload, runs } = job;
    const span = startSpan(`job ${kind}`, SpanKind.INTERNAL, job.origin.traceparent);
    const origin = { ...job.origin, cause: kind, traceparent: span.traceparent };
    try {
      const command = await this.handlers
        .get(kind)!
        .run(payload, { key: id.slice(kind.length + 1), run: runs, origin });
      const refusal = await this.runner.finishJob(job, command ?? NO_CHANGE, origin);
      if (refusal)
        log.warn(
          { job: id, code: refusal.code, traceId: traceIdOf(origin.traceparent) },
          'the result of a job was refused',
        );
      span.end();
    } catch (err) {
      span.end(undefined, err);
      log.warn({ err, job: id, traceId: traceIdOf(origin.traceparent) }, 'a job failed');
      // Otherwise, and if parking fails too, it runs again when its lease ends.
      if (runs >= RUNS_BEFORE_PARKING && !isOutage(err)) await parkJob(this.database, job, err).catch(() => undefined);
    }
  }
}
