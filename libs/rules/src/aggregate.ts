export interface DomainEvent {
  readonly type: string;
}

/** What the log records about every event, beside its data. */
export interface EventFacts {
  readonly streamId: string;
  readonly version: number;
  readonly storeId: string | null;
  readonly correlationId: string;
  /** The API key behind the change, if any. */
  readonly actor: string | null;
  /** RFC 3339, in UTC. */
  readonly time: string;
}

/** Column names and values. Every row for one table must have the same keys, so use null rather than undefined. */
export type Row = Readonly<Record<string, string | number | boolean | null | object>>;

export type Counters = Readonly<Record<string, number>>;

/** A change to the counters of one stream, which needs no event on that stream. */
export interface Move {
  readonly aggregate: AnyAggregate;
  readonly id: string;
  readonly by: Counters;
  /** Lets a counter fall below zero. */
  readonly overdraw?: boolean;
}

/** A table derived from events. Its rows may depend on one stream only, so that replay needs no global order. */
export interface Projection<State, Event> {
  readonly table: string;
  rows(event: Event, state: State, facts: EventFacts): readonly Row[];
  /** A unique key. A later row replaces an earlier one with the same key, except that `sums` are added. Without it, rows are appended. */
  readonly key?: readonly string[];
  readonly sums?: readonly string[];
}

export interface AggregateSpec<State, Event extends DomainEvent> {
  readonly name: string;
  /** Holds the current state of each stream; see `streamTableV1`. */
  readonly table: string;
  evolve(state: State | undefined, event: Event, facts: EventFacts): State;
  /** Further columns of the table, for searches and reports. */
  columns?(state: State): Row;
  /** Uniquely indexed columns by which a rule can find a stream. Null gives the value up. */
  lookups?(state: State): Readonly<Record<string, string | null>>;
  /** Columns that change only by guarded addition, start at zero and stay at or above it. */
  readonly counters?: readonly string[];
  moves?(event: Event, state: State, facts: EventFacts): readonly Move[];
  readonly projections?: readonly Projection<State, Event>[];
  /** True while the stream waits for the system itself, and not for a person or a distant deadline. */
  inFlight?(state: State): boolean;
  /** True when a request on another replica may be waiting to see this state. */
  isAwaited?(state: State): boolean;
  /** Stored with each new event; 1 if absent. Raise it when the shape of an event changes. */
  readonly schemaVersion?: number;
  /** Turns an event of an earlier schema version into today's shape. */
  upcast?(stored: DomainEvent, schemaVersion: number): Event;
}

export type AnyAggregate = AggregateSpec<unknown, DomainEvent>;

/** A stream that a command will read, so that the whole batch can be loaded at once. */
export interface Need {
  readonly aggregate: AnyAggregate;
  readonly column: string;
  readonly value: string;
  /** The id was made for this command, so there is nothing to read. */
  readonly fresh?: boolean;
  /** The command is about to take this unique value, so the write can prove that nobody held it. */
  readonly isClaim?: boolean;
}

export interface Append {
  readonly kind: 'append';
  readonly aggregate: AnyAggregate;
  readonly id: string;
  readonly event: DomainEvent;
}

export interface Aggregate<State, Event extends DomainEvent> extends AggregateSpec<State, Event> {
  append(id: string, event: Event): Append;
  move(id: string, by: Counters, options?: { overdraw: boolean }): Move;
  byId(id: string): Need;
  by(column: string, value: string): Need;
  claim(column: string, value: string): Need;
  fresh(id: string): Need;
}

export function defineAggregate<State, Event extends DomainEvent>(
  spec: AggregateSpec<State, Event>,
): Aggregate<State, Event> {
  const aggregate: Aggregate<State, Event> = {
    ...spec,
    append: (id, event) => ({ kind: 'append', aggregate, id, event }),
    move: (id, by, options) => ({ aggregate, id, by, overdraw: options?.overdraw }),
    byId: (value) => ({ aggregate, column: 'id', value }),
    by: (column, value) => ({ aggregate, column, value }),
    claim: (column, value) => ({ aggregate, column, value, isClaim: true }),
    fresh: (value) => ({ aggregate, column: 'id', value, fresh: true }),
  };
  return aggregate;
}

/** For `evolve`: the state that every event but a stream's first must have. */
export function existing<State>(state: State | undefined): State {
  if (state === undefined) throw new Error('the stream has no opening event');
  return state;
}

/** The id of the one thing of a kind that belongs to another: `chk_01ab` gives `pay_01ab`. */
export function siblingId(prefix: string, id: string): string {
  return `${prefix}${id.slice(id.indexOf('_'))}`;
}
