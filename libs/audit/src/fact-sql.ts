import type { FactSet } from './service-audit';

/** SQL expressions by name. */
export type Amounts = Readonly<Record<string, string>>;

/** SQL for a fact's text, such as "sto_… USD captured=3026". It leaves zeros out, and is null if all are. */
export function factText(labels: readonly string[], amounts: Amounts): string {
  const parts = Object.entries(amounts).map(([name, amount]) => `'${name}=' || nullif(${amount}, 0)`);
  return `concat_ws(' ', ${labels.join(', ')}, '') || nullif(concat_ws(' ', ${parts.join(', ')}), '')`;
}

export interface StreamFacts {
  readonly prefix: string;
  /** A stream table named `t`, and whatever is joined to each of its rows. */
  readonly from: string;
  readonly labels: readonly string[];
  readonly amounts: Amounts;
  /** Streams for which this is false have no fact. */
  readonly when?: string;
  readonly isBusy?: string;
}

/** A fact for each stream. None is filtered out, so that a page reads a bounded number of rows. */
export function streamFacts({ prefix, from, labels, amounts, when = 'true', isBusy = 'false' }: StreamFacts): FactSet {
  return {
    prefix,
    select: (wanted) =>
      `SELECT t.id, t.version, CASE WHEN ${when} THEN ${factText(labels, amounts)} END AS value, ${isBusy} AS is_busy
       FROM ${from} WHERE ${wanted('t.id')}`,
  };
}

/**
 * SQL for a SelfCheck's offenders. Each part selects an id and then one amount for each measure, with what is stored
 * counted against what explains it. An id breaches the rule unless every measure comes to zero.
 */
export function unlessZero(measures: readonly string[], ...parts: readonly string[]): string {
  return `SELECT id FROM (${parts.map((part) => `(${part})`).join(' UNION ALL ')}) AS parts (id, ${measures.join(', ')})
          GROUP BY id HAVING ${measures.map((measure) => `sum(${measure}) <> 0`).join(' OR ')}`;
}
