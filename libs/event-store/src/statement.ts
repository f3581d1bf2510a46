import type { Row } from '@holdfast/rules';

export interface InsertOptions {
  /** An ON CONFLICT clause. */
  readonly onConflict?: string;
  /** Every row must be written, or the statement fails as a conflict. */
  readonly guarded?: boolean;
}

/** Many writes as one SQL statement, which is one transaction and one round trip. They run in the order added. */
export class Statement {
  readonly values: unknown[] = [];
  private readonly writes: string[] = [];
  private readonly counts: string[] = [];

  get isEmpty(): boolean {
    return this.writes.length === 0;
  }

  get text(): string {
    return `WITH ${this.writes.join(', ')} SELECT ${this.counts.join(', ')}`;
  }

  parameter(value: unknown): string {
    return `$${this.values.push(value)}`;
  }

  add(write: string, expectedRows?: number): void {
    const name = `w${this.writes.length}`;
    this.writes.push(`${name} AS (${write} RETURNING 1)`);
    const count = `(SELECT count(*) FROM ${name})`;
    this.counts.push(expectedRows === undefined ? count : `expect_rows(${count}, ${this.parameter(expectedRows)})`);
  }

  insert(table: string, rows: readonly Row[], { onConflict = '', guarded }: InsertOptions = {}): void {
    if (!rows[0]) return;
    const columns = columnList(Object.keys(rows[0]));
    const source = `json_populate_recordset(NULL::${table}, ${this.parameter(JSON.stringify(rows))})`;
    this.add(
      `INSERT INTO ${table} AS t (${columns}) SELECT ${columns} FROM ${source} ${onConflict}`,
      guarded ? rows.length : undefined,
    );
  }
}

export function columnList(columns: readonly string[]): string {
  return `"${columns.join('", "')}"`;
}

export function overwrite(columns: readonly string[]): string[] {
  return columns.map((column) => `"${column}" = EXCLUDED."${column}"`);
}

/** Replicas write rows in one order, so that they wait for each other and do not deadlock. */
export function byId(a: { id: string }, b: { id: string }): number {
  return a.id < b.id ? -1 : 1;
}
