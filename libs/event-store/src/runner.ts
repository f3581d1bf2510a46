import { isRefusal, NotLoaded, type Command, type Refusal, type Streams } from '@holdfast/rules';
import type { CrashPoints } from '@holdfast/sandbox';
import { isTracing, log, SpanKind, startSpan } from '@holdfast/telemetry';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { Batch, type Commit, type StoredJob } from './batch';
import { Connection } from './connection';
import type { Origin } from './envelope';
import { kindOfFailure, Unavailable } from './failure';
import { Forecast } from './forecast';
import { repeat } from './repeat';
import { RequestWork, type Answer, type KeyedRequest } from './request';
import { SnapshotReader } from './snapshot-reader';
import type { Statement } from './statement';
import { Waiters, type Waiter } from './waiters';
import { commandWork, MessageWork, type Delivery, type Parts, type Work } from './work';

const MAX_BATCH_COMMANDS = 500;
const MAX_OPEN_REQUESTS = 2000;
const MAX_QUEUE_WAIT_MS = 5000;
const RECHECK_WAITERS_MS = 1000;
const CONFLICTS_BEFORE_SPLIT = 4;
/** Another replica cannot win this often in a row, so the command itself repeats a unique value. */
const CONFLICTS_BEFORE_GIVING_UP = 60;

export interface RunnerOptions {
  readonly service: string;
  readonly databaseUrl: string;
  readonly crashPoints: CrashPoints;
  /** For a service that no payment waits for: bus messages alone start a commit only this often, so batches are larger. */
  readonly messagePaceMs?: number;
}

interface Ticket {
  readonly work: Work;
  readonly queuedAtMs: number;
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

interface Decided {
  readonly batch: Batch;
  readonly results: unknown[];
  readonly resumed: [Waiter, Answer | Refusal][];
  readonly statement: Statement;
  readonly commit: Commit;
}

/** An error thrown by rules, as opposed to one from the database. Without a ticket, the culprit is not known. */
class RuleFailure {
  constructor(
    readonly error: unknown,
    readonly ticket?: Ticket,
  ) {}
}

/** A decision rests on an assumed row that its commit would not check, so it is made again on what is stored. */
class WrongForecast {}

/** The write path: commands queue while a commit is in flight, and then are read for, decided and written together. */
export class Runner {
  /** How many jobs of a kind could start straight from a commit. */
  freeJobSlots: (kind: string) => number = () => 0;
  private readonly connection: Connection;
  private readonly waiters = new Waiters();
  private readonly forecast = new Forecast();
  private readonly listeners: ((commit: Commit) => void)[] = [];
  private readonly stopWatching: () => void;
  private queue: Ticket[] = [];
  private impatientCount = 0;
  private draining: Promise<void> | undefined;
  private hurry: (() => void) | undefined;
  private lastCommitAtMs = 0;

  constructor(private readonly options: RunnerOptions) {
    this.connection = new Connection(options.databaseUrl, () => this.forecast.distrust());
    this.stopWatching = repeat('watching requests', 100, () => this.watchRequests());
  }

  onCommit(listener: (commit: Commit) => void): void {
    this.listeners.push(listener);
  }

  /** Commits a command that is safe to repeat. `read` sees the streams as the command left them. */
  run<Result = undefined>(
    command: Command,
    origin: Origin,
    read?: (streams: Streams) => Result,
  ): Promise<Result | Refusal> {
    return this.submit(commandWork(command, origin, read ?? (() => undefined as Result)));
  }

  deliver(deliveries: readonly Delivery[]): Promise<void> {
    return this.submit(new MessageWork(deliveries));
  }

  /** Like `run`, for a step of a job: no caller waits, so it neither hurries a commit nor counts as an open request. */
  runForJob<Result>(command: Command, origin: Origin, read: (streams: Streams) => Result): Promise<Result | Refusal> {
    return this.submit({ ...commandWork(command, origin, read), isImpatient: false });
  }

  finishJob(job: StoredJob, command: Command, origin: Origin): Promise<Refusal | undefined> {
    return this.submit(commandWork(command, origin, () => undefined, job));
  }

  /** Runs a request once for its key, and waits up to `waitMs` for it to finish. */
  request(request: KeyedRequest, waitMs: number): Promise<Answer | Refusal> {
    const work = new RequestWork(request);
    const queuedAtMs = Date.now();
    return new Promise((resolve, reject) => {
      // Registered within the commit's own turn, so that the next batch cannot finish the request unseen.
      const wait = (answer: Answer | Refusal) => {
        if (isRefusal(answer) || !answer.isPending || waitMs === 0) return resolve(answer);
        work.latest = answer;
        this.waiters.add({ work, untilMs: queuedAtMs + waitMs, checkedAtMs: queuedAtMs, resolve });
      };
      this.enqueue({ work, queuedAtMs, resolve: wait, reject });
    });
  }

  /** Another replica has changed these streams. */
  wake(resourceIds: readonly string[]): void {
    for (const id of resourceIds) for (const waiter of this.waiters.of(id)) this.recheck(waiter);
  }

  /** Answers each waiting request with its resource as it stands. */
  releaseWaiters(): void {
    for (const waiter of this.waiters.all()) this.waiters.release(waiter);
  }

  async stop(): Promise<void> {
    this.stopWatching();
    await this.draining;
    await this.connection.close();
  }

  private submit<Result>(work: Work<Result>): Promise<Result> {
    return new Promise((resolve, reject) => this.enqueue({ work, queuedAtMs: Date.now(), resolve, reject }));
  }

  private enqueue(ticket: Ticket): void {
    if (ticket.work.isImpatient) {
      if (this.impatientCount + this.waiters.size >= MAX_OPEN_REQUESTS)
        return ticket.reject(new Unavailable('Too many requests are open.'));
      this.impatientCount++;
      this.hurry?.();
    }
    this.queue.push(ticket);
    this.draining ??= this.drain();
  }

  private async drain(): Promise<void> {
    do {
      await this.pace();
      let size = 0;
      const end = this.queue.findIndex(({ work }) => (size += work.size) > MAX_BATCH_COMMANDS);
      const tickets = this.queue.splice(0, end === -1 ? Infinity : Math.max(end, 1));
      for (const { work } of tickets) if (work.isImpatient) this.impatientCount--;
      await this.commit(tickets, false);
      this.lastCommitAtMs = Date.now();
    } while (this.queue.length > 0);
    this.draining = undefined;
  }

  /** Lets whatever has already arrived join the batch. */
  private pace(): Promise<void> {
    const pauseMs = this.lastCommitAtMs + (this.options.messagePaceMs ?? 0) - Date.now();
    if (pauseMs <= 0 || this.impatientCount > 0 || this.queue.length > 100) return nextTurn();
    return new Promise((resolve) => {
      this.hurry = resolve;
      setTimeout(resolve, pauseMs);
    });
  }

  /** Settles every ticket, however long the database is away. */
  private async commit(tickets: Ticket[], isRetry: boolean): Promise<void> {
    for (let conflicts = 0, outages = 0; tickets.length > 0; isRetry = true) {
      try {
        return await this.write(tickets, await this.decide(tickets, isRetry));
      } catch (failure) {
        this.forecast.distrust();
        if (failure instanceof WrongForecast) continue;
        const isRule = failure instanceof RuleFailure;
        const error = isRule ? failure.error : failure;
        const kind = isRule ? 'data' : kindOfFailure(error);
        if (isRule && failure.ticket) {
          const { ticket } = failure;
          if (ticket.work.parts?.park(ticket.work.parts.current, error)) continue;
          ticket.reject(error);
          tickets = tickets.filter((other) => other !== ticket);
        } else if (kind === 'passing') {
          if (outages++ === 0) log.warn({ err: error }, 'the database is away; commands wait');
          await this.connection.close();
          await sleep(Math.min(500, 25 * outages));
          tickets = this.withoutExpired(tickets);
        } else if (
          kind === 'conflict' &&
          ++conflicts < (tickets.length > 1 ? CONFLICTS_BEFORE_SPLIT : CONFLICTS_BEFORE_GIVING_UP)
        ) {
          if (conflicts > 1) await sleep(Math.random() * conflicts);
        } else if (tickets.length > 1) {
          await this.commit(tickets.slice(0, tickets.length >> 1), true);
          [tickets, conflicts] = [tickets.slice(tickets.length >> 1), 0];
        } else {
          const ticket = tickets[0]!;
          if (!ticket.work.parts || !(await this.parkCulprit(ticket, ticket.work.parts, error)))
            return ticket.reject(error);
          conflicts = 0;
        }
      }
    }
  }

  private async decide(tickets: readonly Ticket[], isRetry: boolean): Promise<Decided> {
    const reader = new SnapshotReader(this.connection, !isRetry, isRetry ? undefined : this.forecast.ifTrusted());
    let needs = tickets.flatMap(({ work }) => work.needs());
    for (;;) {
      await reader.load(needs);
      const batch = new Batch(this.options.service, reader, Date.now(), isRetry);
      const guarded = <Result>(step: () => Result, ticket?: Ticket): Result | undefined => {
        try {
          return step();
        } catch (error) {
          if (error instanceof NotLoaded) batch.missing.push(...error.needs);
          // An error on assumed rows blames nobody yet.
          else if (batch.missing.length === 0)
            throw reader.assumed.length > 0 ? new WrongForecast() : new RuleFailure(error, ticket);
          return undefined;
        }
      };
      const results = tickets.map((ticket) => guarded(() => ticket.work.apply(batch), ticket));
      const resumed = this.waiters
        .touchedBy(batch)
        .map((waiter) => [waiter, guarded(() => this.resume(waiter, batch))!] as [Waiter, Answer]);
      needs = batch.missing;
      if (needs.length > 0) continue;
      if (!reader.assumed.every((need) => batch.guards(need))) throw new WrongForecast();
      return { batch, results, resumed, ...guarded(() => batch.seal(this.freeJobSlots))! };
    }
  }

  /** A reply that cannot be made must not stop the command that happened to change its resource. */
  private resume({ work }: Waiter, batch: Batch): Answer | Refusal {
    try {
      return work.resume(batch);
    } catch (err) {
      if (err instanceof NotLoaded) throw err;
      log.error({ err }, 'a reply could not be made');
      return work.latest!;
    }
  }

  private async write(
    tickets: readonly Ticket[],
    { batch, results, resumed, statement, commit }: Decided,
  ): Promise<void> {
    const { crashPoints } = this.options;
    const hasEvents = commit.events.length > 0;
    if (!statement.isEmpty) {
      if (hasEvents) crashPoints.pass('before-commit');
      const links = isTracing() ? tickets.flatMap(({ work }) => work.traceparents) : undefined;
      const span = links && startSpan('commit', SpanKind.CLIENT, undefined, { 'db.system.name': 'postgresql' }, links);
      await this.connection.query(statement.text, statement.values);
      span?.end({ 'holdfast.events': commit.events.length });
      this.forecast.remember(batch.workspace);
      if (hasEvents) crashPoints.pass('after-commit');

      const awaited = commit.awaited.filter((id) => this.waiters.of(id).length === 0);
      for (const listener of this.listeners) {
        try {
          listener({ ...commit, awaited });
        } catch (err) {
          log.error({ err }, 'a step after the commit failed; recovery will repeat it');
        }
      }
      for (const producerSpan of batch.producerSpans) producerSpan.end();
      if (hasEvents && crashPoints.isArmed('after-publish')) {
        // Long enough for the socket to take what was published.
        await sleep(20);
        crashPoints.pass('after-publish');
      }
    }
    tickets.forEach((ticket, index) => ticket.resolve(results[index]));
    for (const [waiter, answer] of resumed) this.waiters.update(waiter, answer);
  }

  /** Finds the first command of a message that the database refuses, by trying shorter and longer beginnings. */
  private async parkCulprit(ticket: Ticket, parts: Parts, error: unknown): Promise<boolean> {
    let [fits, fails] = [0, ticket.work.size];
    try {
      while (fails - fits > 1) {
        parts.limit = (fits + fails) >> 1;
        try {
          const { statement } = await this.decide([ticket], true);
          if (!statement.isEmpty) await this.connection.rehearse(statement.text, statement.values);
          fits = parts.limit;
        } catch (failure) {
          if (!(failure instanceof RuleFailure) && kindOfFailure(failure) === 'passing') return true;
          fails = parts.limit;
        }
      }
      return parts.park(fits, error);
    } finally {
      parts.limit = Infinity;
    }
  }

  private withoutExpired(tickets: Ticket[]): Ticket[] {
    const oldestMs = Date.now() - MAX_QUEUE_WAIT_MS;
    return tickets.filter((ticket) => {
      const isExpired = ticket.work.isImpatient && ticket.queuedAtMs < oldestMs;
      if (isExpired) ticket.reject(new Unavailable('The database is not keeping up.'));
      return !isExpired;
    });
  }

  private watchRequests(): void {
    const waiting = this.withoutExpired(this.queue);
    this.impatientCount -= this.queue.length - waiting.length;
    this.queue = waiting;

    const nowMs = Date.now();
    for (const waiter of this.waiters.all()) {
      if (waiter.untilMs <= nowMs) this.waiters.release(waiter);
      else if (waiter.checkedAtMs + RECHECK_WAITERS_MS <= nowMs) this.recheck(waiter);
    }
  }

  private recheck(waiter: Waiter): void {
    const { work } = waiter;
    waiter.checkedAtMs = Infinity;
    const resolve = (answer: Answer | Refusal) => {
      waiter.checkedAtMs = Date.now();
      this.waiters.update(waiter, answer);
    };
    // It is counted among the open requests already.
    const recheck = {
      size: 1,
      traceparents: [],
      isImpatient: false,
      needs: () => work.needs(),
      apply: (batch: Batch) => work.apply(batch),
    };
    this.enqueue({ work: recheck, queuedAtMs: Date.now(), resolve, reject: () => this.waiters.release(waiter) });
  }
}
