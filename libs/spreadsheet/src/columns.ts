import { quoted, UnreadableFile } from './unreadable';

/** For each field, the headings that it goes by, the most telling first. */
export type ColumnNames<Field extends string> = Readonly<Record<Field, readonly string[]>>;

/** Where each field is, from 0. */
export type Positions<Field extends string> = Partial<Record<Field, number>>;

/** A heading, a position from 0, or empty for a field that is not to be read. */
export type Mapping<Field extends string> = ReadonlyMap<Field, string | number>;

/** Letter case, accents, spaces and punctuation do not tell headings apart. */
export function headingKey(heading: string): string {
  return heading
    .normalize('NFKD')
    .toLowerCase()
    .replaceAll('#', 'no')
    .replace(/[^\p{L}\p{N}\uFFFD]/gu, '');
}

/** Reads `code=Card No,balance=3` (a heading, or a position from 1), or fields in column order: `code,,balance`. */
export function parseMapping<Field extends string>(text: string, fields: readonly Field[]): Mapping<Field> {
  const mapping = new Map<Field, string | number>();
  text.split(',').forEach((part, position) => {
    const [, name = '', target] = /^([^=:]*)(?:[=:](.*))?$/s.exec(part) ?? [];
    if (headingKey(name) === '') return;
    const field = fields.find((candidate) => headingKey(candidate) === headingKey(name));
    if (field === undefined) {
      const problem = `columns names ${quoted(name.trim())}, which is not one of: ${fields.join(', ')}.`;
      throw new UnreadableFile({ problem, hint: 'columns' });
    }
    if (target === undefined) mapping.set(field, position);
    else mapping.set(field, /^\s*[1-9]\d{0,2}\s*$/.test(target) ? Number(target) - 1 : target.trim());
  });
  return mapping;
}

export interface Located<Field extends string> {
  readonly positions: Positions<Field>;
  /** How many fields were found by a heading. */
  readonly named: number;
  /** Fields whose heading occurs twice. */
  readonly doubled: readonly Field[];
}

/** Reads a row as a header. */
export function locate<Field extends string>(
  cells: readonly string[],
  names: ColumnNames<Field>,
  mapping: Mapping<Field>,
): Located<Field> {
  const headings = cells.slice(0, 500).map(matcherOf);
  const positions: Positions<Field> = {};
  const taken = new Set<number>();
  let named = 0;
  const doubled: Field[] = [];

  for (const field of new Set([...mapping.keys(), ...(Object.keys(names) as Field[])])) {
    const target = mapping.get(field);
    if (target === '') continue;
    const wanted = (typeof target === 'string' ? [target] : names[field]).map(headingKey);
    const free = (key: string) => headings.flatMap((matches, at) => (!taken.has(at) && matches(key) ? [at] : []));
    const found = wanted.map(free).find((places) => places.length > 0) ?? [];
    if (found.length > 0) named++;
    const position = typeof target === 'number' ? target : found[0];
    if (position === undefined) continue;
    if (found.length > 1 && typeof target !== 'number') doubled.push(field);
    positions[field] = position;
    taken.add(position);
  }
  return { positions, named, doubled };
}

/** A heading may end in a unit: "Balance (USD)", "Amount EUR", "Betrag in €". A letter lost in decoding matches any. */
function matcherOf(cell: string): (key: string) => boolean {
  const heading = cell.slice(0, 100).normalize('NFKC');
  const bare = heading.replace(/\(.*\)|\[.*\]/, '').replace(/(?<=[a-z])[ _](in )?([A-Z]{3}|\p{Sc})\s*$/u, '');
  const keys = [heading, bare].map(headingKey);
  if (!heading.includes('\uFFFD') || !/[a-z]{2}/i.test(bare)) return (key) => keys.includes(key);
  const pattern = new RegExp(`^(${keys.join('|').replaceAll('\uFFFD', '.')})$`);
  return (key) => pattern.test(key);
}
