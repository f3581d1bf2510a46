/** The option by which a person can settle what a file leaves open. */
export type Hint = 'columns' | 'dateOrder' | 'decimal' | 'encoding' | 'sign' | 'account';

/** Why one cell cannot be read. It is a value, so that a caller can list every bad row. */
export interface Unreadable {
  /** Quotes the cell, and reads on from "Line 3: ". */
  readonly problem: string;
  readonly hint?: Hint;
}

export function isUnreadable(value: unknown): value is Unreadable {
  return typeof value === 'object' && value !== null && 'problem' in value;
}

/** The file as a whole cannot be read. The message is for the person who sent it. */
export class UnreadableFile extends Error {
  readonly hint?: Hint;

  constructor(
    { problem, hint }: Unreadable,
    readonly line?: number,
  ) {
    super(line === undefined ? problem : `Line ${line}: ${problem}`);
    this.hint = hint;
  }
}

/** For callers that stop at the first bad cell. */
export function orThrow<Value>(reading: Value | Unreadable, line?: number): Value {
  if (isUnreadable(reading)) throw new UnreadableFile(reading, line);
  return reading;
}

/** A cell's text inside a message. */
export function quoted(text: string): string {
  return JSON.stringify(text.length > 60 ? `${text.slice(0, 60)}…` : text);
}
