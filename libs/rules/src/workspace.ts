import type {
  AggregateSpec,
  AnyAggregate,
  Append,
  Counters,
  DomainEvent,
  EventFacts,
  Move,
  Need,
  Projection,
  Row,
} from './aggregate';
import type { Streams } from './decision';

/** A stream as it was read. */
export interface Snapshot {
  readonly id: string;
  readonly storeId: string | null;
  readonly version: number;
  readonly state: unknown;
  readonly counters: Counters;
}

/** What has been read so far. Null means known to be absent, and undefined not read yet. */
export interface Snapshots {
  lookUp(aggregate: AnyAggregate, column: string, value: string): Snapshot | null | undefined;
}

/** Thrown through a rule that reads what is not loaded yet. It is no Error, because a stack trace would only cost time. */
export class NotLoaded {
  constructor(readonly needs: readonly Need[]) {}
}

/** A stream as the batch has changed it. */
export interface Draft {
  readonly id: string;
  readonly before: Snapshot | null;
  storeId: string | null;
  version: number;
  state: unknown;
  counters: Counters;
  mayOverdraw: boolean;
}

export type Origin = Omit<EventFacts, 'streamId' | 'version'>;

export interface ProjectedRows {
  readonly projection: Projection<unknown, DomainEvent>;
  readonly rows: readonly Row[];
}

/** False where the batch has only moved its counters. */
export function isAppended(draft: Draft): boolean {
  return draft.version !== draft.before?.version;
}

export function zeroCounters(aggregate: AnyAggregate): Counters {
  return Object.fromEntries((aggregate.counters ?? []).map((name) => [name, 0]));
}

/** The streams of one batch: snapshots, with the events that its commands have appended so far folded in. */
export class Workspace {
  readonly drafts = new Map<AnyAggregate, Map<string, Draft>>();
  readonly projected = new Map<Projection<unknown, DomainEvent>, Row[]>();
  /** Lookup values that the batch took (a stream's id) or gave up (null). */
  private readonly claims = new Map<string, string | null>();

  constructor(private readonly snapshots: Snapshots) {}

  /** With no store, every store's streams are visible. */
  streamsOf(storeId: string | null): Streams {
    return new StoreView(this, storeId);
  }

  /** Changes nothing if it throws NotLoaded. Gives the facts of each event, in order. */
  append(appends: readonly Append[], origin: Origin): EventFacts[] {
    const staged = new Staging(this);
    const facts = appends.map((append) => staged.append(append, origin));
    staged.moveCounters();

    for (const { aggregate, draft } of staged.drafts) {
      let drafts = this.drafts.get(aggregate);
      if (!drafts) this.drafts.set(aggregate, (drafts = new Map<string, Draft>()));
      if (aggregate.lookups) this.reclaim(aggregate, draft, (drafts.get(draft.id) ?? draft.before)?.state);
      drafts.set(draft.id, draft);
    }
    for (const { projection, rows } of staged.projected) {
      const all = this.projected.get(projection);
      if (all) all.push(...rows);
      else this.projected.set(projection, [...rows]);
    }
    return facts;
  }

  current(aggregate: AnyAggregate, id: string): Draft | Snapshot | null | undefined {
    return this.drafts.get(aggregate)?.get(id) ?? this.snapshots.lookUp(aggregate, 'id', id);
  }

  require(aggregate: AnyAggregate, id: string): Draft | Snapshot | null {
    const stream = this.current(aggregate, id);
    if (stream === undefined) throw new NotLoaded([{ aggregate, column: 'id', value: id }]);
    return stream;
  }

  requireAll(aggregate: AnyAggregate, ids: readonly string[]): void {
    const missing = ids.filter((id) => this.current(aggregate, id) === undefined);
    if (missing.length > 0) throw new NotLoaded(missing.map((value) => ({ aggregate, column: 'id', value })));
  }

  holderOf(aggregate: AnyAggregate, column: string, value: string): string | null {
    const claimed = this.claims.get(`${aggregate.name} ${column} ${value}`);
    if (claimed !== undefined) return claimed;
    const snapshot = this.snapshots.lookUp(aggregate, column, value);
    if (snapshot === undefined) throw new NotLoaded([{ aggregate, column, value }]);
    return snapshot?.id ?? null;
  }

  /** True if the batch has appended to that stream, or leaves one of its own holding that lookup value. */
  takes({ aggregate, column, value }: Need): boolean {
    if (column !== 'id') return Boolean(this.claims.get(`${aggregate.name} ${column} ${value}`));
    const draft = this.drafts.get(aggregate)?.get(value);
    return draft !== undefined && isAppended(draft);
  }

  private reclaim(aggregate: AnyAggregate, draft: Draft, earlierState: unknown): void {
    if (earlierState === draft.state) return;
    const earlier = earlierState === undefined ? undefined : aggregate.lookups?.(earlierState);
    const later = aggregate.lookups?.(draft.state);
    for (const column in later) {
      const [was, is] = [earlier?.[column] ?? null, later[column] ?? null];
      if (was === is) continue;
      if (was !== null) this.claims.set(`${aggregate.name} ${column} ${was}`, null);
      if (is !== null) this.claims.set(`${aggregate.name} ${column} ${is}`, draft.id);
    }
  }
}

/** One command's changes, kept apart until all of them are known to apply. */
class Staging {
  readonly drafts: { aggregate: AnyAggregate; draft: Draft }[] = [];
  readonly projected: ProjectedRows[] = [];
  private readonly byKey = new Map<string, Draft>();
  private readonly moves: Move[] = [];

  constructor(private readonly workspace: Workspace) {}

  append({ aggregate, id, event }: Append, origin: Origin): EventFacts {
    const draft = this.draftOf(aggregate, id);
    if (draft.version === 0) draft.storeId = origin.storeId;
    else if (!isVisible(draft, origin.storeId)) throw new Error(`${aggregate.name} ${id} belongs to another store`);
    const { correlationId, actor, time } = origin;
    const facts = { streamId: id, version: ++draft.version, storeId: draft.storeId, correlationId, actor, time };
    draft.state = aggregate.evolve(draft.state, event, facts);
    if (aggregate.moves) this.moves.push(...aggregate.moves(event, draft.state, facts));
    for (const projection of aggregate.projections ?? []) {
      const rows = projection.rows(event, draft.state, facts);
      if (rows.length > 0) this.projected.push({ projection, rows });
    }
    return facts;
  }

  moveCounters(): void {
    const missing = this.moves.filter(
      ({ aggregate, id }) =>
        !this.byKey.has(`${aggregate.name} ${id}`) && this.workspace.current(aggregate, id) === undefined,
    );
    if (missing.length > 0)
      throw new NotLoaded(missing.map(({ aggregate, id }) => ({ aggregate, column: 'id', value: id })));

    for (const { aggregate, id, by, overdraw } of this.moves) {
      const draft = this.draftOf(aggregate, id);
      if (draft.version === 0) throw new Error(`${aggregate.name} ${id} does not exist, so its counters cannot move`);
      const counters = { ...draft.counters };
      for (const [name, change] of Object.entries(by)) {
        const value = (counters[name] ?? NaN) + change;
        if (!Number.isSafeInteger(value) || (change < 0 && value < 0 && !overdraw)) {
          throw new RangeError(`${name} of ${aggregate.name} ${id} cannot move by ${change}`);
        }
        counters[name] = value;
      }
      draft.counters = counters;
      draft.mayOverdraw ||= overdraw === true;
    }
  }

  private draftOf(aggregate: AnyAggregate, id: string): Draft {
    const key = `${aggregate.name} ${id}`;
    let draft = this.byKey.get(key);
    if (draft) return draft;
    const current = this.workspace.require(aggregate, id);
    const isDraft = current !== null && 'before' in current;
    draft = {
      id,
      before: isDraft ? current.before : current,
      storeId: current?.storeId ?? null,
      version: current?.version ?? 0,
      state: current?.state,
      counters: current?.counters ?? zeroCounters(aggregate),
      mayOverdraw: isDraft && current.mayOverdraw,
    };
    this.byKey.set(key, draft);
    this.drafts.push({ aggregate, draft });
    return draft;
  }
}

function isVisible(stream: { storeId: string | null }, storeId: string | null): boolean {
  return storeId === null || stream.storeId === null || stream.storeId === storeId;
}

class StoreView implements Streams {
  constructor(
    private readonly workspace: Workspace,
    private readonly storeId: string | null,
  ) {}

  get<State, Event extends DomainEvent>(aggregate: AggregateSpec<State, Event>, id: string): State | undefined {
    return this.visible(aggregate, id)?.state as State | undefined;
  }

  getAll<State, Event extends DomainEvent>(
    aggregate: AggregateSpec<State, Event>,
    ids: readonly string[],
  ): (State | undefined)[] {
    this.workspace.requireAll(aggregate, ids);
    return ids.map((id) => this.get(aggregate, id));
  }

  find<State, Event extends DomainEvent>(
    aggregate: AggregateSpec<State, Event>,
    column: string,
    value: string,
  ): State | undefined {
    const id = this.workspace.holderOf(aggregate, column, value);
    return id === null ? undefined : this.get(aggregate, id);
  }

  counter(aggregate: AnyAggregate, id: string, name: string): number {
    const value = this.counters(aggregate, id)[name];
    if (value === undefined) throw new Error(`${aggregate.name} has no counter ${name}`);
    return value;
  }

  counters(aggregate: AnyAggregate, id: string): Counters {
    return this.visible(aggregate, id)?.counters ?? zeroCounters(aggregate);
  }

  private visible(aggregate: AnyAggregate, id: string): Draft | Snapshot | undefined {
    const stream = this.workspace.require(aggregate, id);
    return stream && isVisible(stream, this.storeId) ? stream : undefined;
  }
}
