import {
  isRefusal,
  NotLoaded,
  Workspace,
  type AnyAggregate,
  type Command,
  type Need,
  type Refusal,
  type Row,
  type Schedule,
  type Snapshots,
} from '@holdfast/rules';
import { SpanKind, isTracing, startSpan, type Span } from '@holdfast/telemetry';
import { randomUUID } from 'node:crypto';
import { pack, type BusMessage, type Letter, type Origin } from './envelope';
import { recordTable } from './snapshot-reader';
import { writeState } from './state-writes';
import { byId, overwrite, Statement } from './statement';

export type StoredEvent = {
  readonly stream: string;
  readonly aggregate: string;
  readonly version: number;
  readonly type: string;
  readonly schema_version: number;
  readonly store_id: string | null;
  readonly correlation_id: string;
  readonly cause: string;
  readonly actor: string | null;
  readonly traceparent: string;
  readonly time: string;
  readonly data: object;
};

export type StoredJob = {
  /** The kind, a space, and the key. */
  readonly id: string;
  readonly kind: string;
  /** While a worker holds the job, the end of its lease. */
  readonly due_at: string;
  /** Changes whenever the job is scheduled or taken, so that an earlier holder cannot finish it. */
  readonly lease: string;
  /** Zero until it is first taken. */
  readonly runs: number;
  readonly origin: Origin;
  readonly payload: object | null;
};

export type IdempotencyRecord = {
  readonly id: string;
  readonly fingerprint: string;
  readonly resource_id: string;
  readonly created_at: string;
  readonly status: number | null;
  readonly body: string | null;
  readonly sealed: string | null;
};

export interface Commit {
  readonly events: readonly StoredEvent[];
  readonly messages: readonly BusMessage[];
  /** Those with `runs` above zero were written already leased to this process. */
  readonly jobs: readonly StoredJob[];
  /** Streams that a request on another replica may be waiting for. */
  readonly awaited: readonly string[];
}

export const LEASE_MS = 4000;
export const IDEMPOTENCY = recordTable('idempotency', 'to_json(idempotency)');

/** One attempt at deciding a set of commands, and all that it would write. */
export class Batch {
  readonly workspace: Workspace;
  readonly time: string;
  readonly inbox = new Set<string>();
  readonly newRecords = new Map<string, IdempotencyRecord>();
  readonly finishedRecords = new Map<string, IdempotencyRecord>();
  /** While there are any, the batch is only good for finding more. */
  readonly missing: Need[] = [];
  readonly deadLetters: Row[] = [];
  /** Ended once the commit is published, and dropped with the batch if it is not. */
  readonly producerSpans: Span[] = [];
  private readonly events: StoredEvent[] = [];
  private readonly letters = new Map<string, Letter[]>();
  /** Null unschedules. */
  private readonly jobs = new Map<string, { schedule: Schedule; origin: Origin } | null>();
  private readonly finishedJobs = new Map<string, string>();

  constructor(
    private readonly service: string,
    private readonly snapshots: Snapshots,
    readonly nowMs: number,
    /** An earlier attempt failed, so nothing may be assumed that could be read. */
    readonly isRetry: boolean,
  ) {
    this.workspace = new Workspace(snapshots);
    this.time = new Date(nowMs).toISOString();
  }

  record<State>(table: AnyAggregate, id: string): State | undefined {
    const snapshot = this.snapshots.lookUp(table, 'id', id);
    if (snapshot === undefined) throw new NotLoaded([{ aggregate: table, column: 'id', value: id }]);
    return snapshot?.state as State | undefined;
  }

  execute(command: Command, origin: Origin): Refusal | undefined {
    const decision = command.decide(this.workspace.streamsOf(origin.storeId), this.nowMs);
    if (isRefusal(decision)) return decision;

    const { storeId, correlationId, actor, cause, traceparent } = origin;
    const { time } = this;
    const appends = decision.filter((effect) => effect.kind === 'append');
    this.workspace
      .append(appends, { storeId, correlationId, actor, time })
      .forEach(({ streamId, version, storeId }, index) => {
        const { aggregate, event } = appends[index]!;
        const { type, ...data } = event;
        this.events.push({
          stream: streamId,
          aggregate: aggregate.name,
          version,
          type,
          schema_version: aggregate.schemaVersion ?? 1,
          store_id: storeId,
          correlation_id: correlationId,
          cause,
          actor,
          traceparent,
          time,
          data,
        });
      });
    for (const effect of decision) {
      if (effect.kind === 'send')
        for (const to of effect.message.to) this.send(to, effect.message.type, effect.data, origin);
      else if (effect.kind === 'schedule')
        this.jobs.set(`${effect.job.kind} ${effect.key}`, { schedule: effect, origin });
      else if (effect.kind === 'unschedule') this.jobs.set(`${effect.job.kind} ${effect.key}`, null);
    }
    return undefined;
  }

  /** Like `execute`, but notes what is missing and goes on, so that one more read serves the whole batch. */
  attempt(command: Command, origin: Origin): Refusal | undefined {
    try {
      const refusal = this.execute(command, origin);
      return this.missing.length > 0 ? undefined : refusal;
    } catch (error) {
      if (!(error instanceof NotLoaded)) throw error;
      this.missing.push(...error.needs);
      return undefined;
    }
  }

  /** True if a unique key will refuse this batch, should the row not be as the batch has taken it to be. */
  guards(need: Need): boolean {
    return need.aggregate === IDEMPOTENCY ? this.newRecords.has(need.value) : this.workspace.takes(need);
  }

  finishJob({ id, lease }: StoredJob): void {
    this.finishedJobs.set(id, lease);
  }

  /** `freeSlots` says how many jobs of a kind this process could start at once. */
  seal(freeSlots: (kind: string) => number): { statement: Statement; commit: Commit } {
    const statement = new Statement();
    if (this.inbox.size > 0)
      statement.add(`INSERT INTO inbox (id) SELECT unnest(${statement.parameter([...this.inbox].sort())}::text[])`);
    statement.insert('idempotency', [...this.newRecords.values()].sort(byId));
    statement.insert('idempotency', [...this.finishedRecords.values()].sort(byId), {
      onConflict: `ON CONFLICT (id) DO UPDATE SET status = EXCLUDED.status, body = EXCLUDED.body WHERE t.status IS NULL`,
      guarded: true,
    });
    statement.insert(
      'events',
      this.events.toSorted((a, b) => (a.stream < b.stream ? -1 : a.stream > b.stream ? 1 : 0)),
    );
    writeState(statement, this.workspace, this.time);
    const jobs = this.writeJobs(statement, freeSlots);
    const messages = this.writeOutbox(statement);
    statement.insert('dead_letters', this.deadLetters, { onConflict: 'ON CONFLICT DO NOTHING' });
    return { statement, commit: { events: this.events, messages, jobs, awaited: this.awaited() } };
  }

  private send(destination: string, type: string, data: unknown, origin: Origin): void {
    if (isTracing()) {
      const span = startSendSpan(destination, type, origin.traceparent);
      this.producerSpans.push(span);
      origin = { ...origin, traceparent: span.traceparent };
    }
    const letters = this.letters.get(destination);
    if (letters) letters.push({ type, data, origin });
    else this.letters.set(destination, [{ type, data, origin }]);
  }

  private writeJobs(statement: Statement, freeSlots: (kind: string) => number): StoredJob[] {
    const rows: StoredJob[] = [];
    const leases = new Map<string, string | null>(this.finishedJobs);
    const started = new Map<string, number>();
    const lease = this.jobs.size > 0 ? randomUUID().slice(0, 8) : '';
    for (const [id, job] of this.jobs) {
      leases.set(id, null);
      if (!job) continue;
      leases.delete(id);
      const {
        job: { kind },
        payload = null,
        dueAtMs = this.nowMs,
      } = job.schedule;
      const startsHere = dueAtMs <= this.nowMs && (started.get(kind) ?? 0) < freeSlots(kind);
      if (startsHere) started.set(kind, (started.get(kind) ?? 0) + 1);
      const due_at = new Date(startsHere ? this.nowMs + LEASE_MS : dueAtMs).toISOString();
      rows.push({
        id,
        kind,
        due_at,
        lease,
        runs: startsHere ? 1 : 0,
        origin: job.origin,
        payload: payload as object | null,
      });
    }
    const onConflict = `ON CONFLICT (id) DO UPDATE SET ${overwrite(['due_at', 'lease', 'runs', 'origin', 'payload']).join(', ')}`;
    statement.insert('jobs', rows.sort(byId), { onConflict });
    if (leases.size > 0) {
      const ids = statement.parameter([...leases.keys()]);
      const held = statement.parameter(JSON.stringify(Object.fromEntries(leases)));
      statement.add(`DELETE FROM jobs WHERE id = ANY(${ids}) AND lease = coalesce(${held}::jsonb ->> id, lease)`);
    }
    return rows;
  }

  private writeOutbox(statement: Statement): BusMessage[] {
    const messages = [...this.letters].flatMap(([destination, letters]) =>
      pack(this.service, destination, this.time, letters),
    );
    if (messages.length === 0) return messages;
    const rows = messages.map(
      ({ id, destination, payload }) =>
        `(${[id, destination, payload].map((value) => statement.parameter(value)).join(', ')})`,
    );
    statement.add(`INSERT INTO outbox (id, destination, payload) VALUES ${rows.join(', ')}`);
    return messages;
  }

  private awaited(): string[] {
    const ids: string[] = [];
    for (const [aggregate, drafts] of this.workspace.drafts) {
      if (aggregate.isAwaited)
        for (const { id, state, before } of drafts.values()) if (before && aggregate.isAwaited(state)) ids.push(id);
    }
    return ids;
  }
}

export function messagingAttributes(
  operation: 'send' | 'process',
  destination: string,
  type: string,
): Record<string, string> {
  return {
    'messaging.system': 'nats',
    'messaging.operation.type': operation,
    'messaging.operation.name': operation,
    'messaging.destination.name': destination,
    'cloudevents.event_type': type,
  };
}

export function startSendSpan(destination: string, type: string, parent: string): Span {
  return startSpan(`send ${type}`, SpanKind.PRODUCER, parent, messagingAttributes('send', destination, type));
}
