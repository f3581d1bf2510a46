import type { AuditCheckName, Fact, Finding, ServiceName, VersionedFact } from '@holdfast/contracts';
import type { DataSource } from 'typeorm';

export const MAX_EXAMPLES = 3;

/** A rule that one service's tables must keep. It is one statement, so it sees one snapshot and needs no exemptions. */
export interface SelfCheck {
  readonly check: AuditCheckName;
  readonly what: string;
  /** SQL that gives an `id` for each breach. */
  readonly offenders: string;
}

/** One side of a comparison between two services. */
export interface FactSet {
  /** Of the operations' ids here, such as `pay`. */
  readonly prefix: string;
  /**
   * SQL that gives `id`, `value`, `version` and `is_busy`, once for each operation. `wanted(column)` is a condition on an
   * indexed column that holds the operation's id, or that id followed by a colon and more.
   */
  select(wanted: (column: string) => string): string;
}

export interface ServiceAudit {
  readonly checks: readonly SelfCheck[];
  readonly facts: Readonly<Record<string, FactSet>>;
}

/** Reads what the audit asks of one service's database. */
export class AuditReader {
  constructor(
    private readonly database: DataSource,
    private readonly audit: ServiceAudit,
  ) {}

  async selfCheck(): Promise<Finding[]> {
    const findings: Finding[] = [];
    for (const { check, what, offenders } of this.audit.checks) {
      const rows = await this.read<{ id: string; count: number }>(
        'scan',
        `SELECT id, count(*) OVER ()::int AS count FROM (${offenders}) AS offenders ORDER BY id LIMIT ${MAX_EXAMPLES}`,
      );
      if (rows[0]) findings.push({ check, what, count: rows[0].count, examples: rows.map(({ id }) => id) });
    }
    return findings;
  }

  async facts(name: string, first: string, last: string, limit: number): Promise<Fact[]> {
    const { prefix, sql } = this.setOf(name, '$1::text', '$2::text');
    const rows = await this.read<{ id: string; value: string | null }>(
      'keyed',
      `SELECT id, value FROM (${sql}) AS facts ORDER BY id LIMIT $3`,
      [first, last, limit],
    );
    return rows.map(({ id, value }) => [id.slice(prefix.length + 1), value]);
  }

  async versionedFacts(name: string, keys: readonly string[], peer: ServiceName): Promise<VersionedFact[]> {
    const facts = await this.read<VersionedFact>(
      'keyed',
      `SELECT asked.key, fact.value, coalesce(fact.version, 0)::int AS version, fact.is_busy IS TRUE AS "isBusy"
       FROM unnest($1::text[]) WITH ORDINALITY AS asked (key, place)
       LEFT JOIN LATERAL (${this.setOf(name, 'asked.key', 'asked.key').sql} LIMIT 1) AS fact ON true ORDER BY place`,
      [keys],
    );
    // Read second: a message that the facts' commits sent and that is gone by now has been committed by its receiver.
    const mentions = await this.read<{ key: string }>(
      'scan',
      `SELECT DISTINCT found[1] AS key FROM outbox, regexp_matches(encode(payload, 'escape'), '[0-9a-f]{32}', 'g') AS found
       WHERE destination = $1 AND found[1] = ANY($2)`,
      [peer, keys],
    );
    const unconfirmed = new Set(mentions.map(({ key }) => key));
    return facts.map((fact) => ({ ...fact, isBusy: fact.isBusy || unconfirmed.has(fact.key) }));
  }

  private setOf(name: string, first: string, last: string): { prefix: string; sql: string } {
    const set = this.audit.facts[name];
    if (!set) throw new Error(`this release has no facts named ${name}`);
    const { prefix } = set;
    // The semicolon comes right after the colon.
    const sql = set.select((column) => `${column} BETWEEN '${prefix}_' || ${first} AND '${prefix}_' || ${last} || ';'`);
    return { prefix, sql };
  }

  /** On one core, so that payments keep the others. A page must use its indexes, or a pass would not be linear. */
  private read<Row>(access: 'scan' | 'keyed', sql: string, values?: unknown[]): Promise<Row[]> {
    const settings = ['jit = off', 'max_parallel_workers_per_gather = 0'];
    if (access === 'keyed') settings.push('enable_seqscan = off', 'enable_hashjoin = off', 'enable_mergejoin = off');
    return this.database.transaction(async (manager) => {
      await manager.query(settings.map((setting) => `SET LOCAL ${setting}`).join(';'));
      return manager.query<Row[]>(sql, values);
    });
  }
}
