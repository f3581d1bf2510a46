import type { ObjectLiteral, SelectQueryBuilder } from 'typeorm';
import { instantOf, Integer, List, Text, Time, type Shape } from './fields';
import { Problem } from './problem';

const DEFAULT_LIMIT = 50;

export class PageQuery {
  @Integer({ min: 1, max: 500, optional: true, description: `${DEFAULT_LIMIT} by default.` }) limit?: number;
  @Text({ max: 400, optional: true, description: 'The nextCursor of the page before.' }) cursor?: string;
}

export class DatedPageQuery extends PageQuery {
  @Time({ orDate: true, optional: true, description: "A bare date is in the store's time zone." }) from?: string;
  @Time({ orDate: true, optional: true, description: 'Included.' }) to?: string;
}

export interface Page<Item> {
  readonly data: Item[];
  readonly nextCursor: string | null;
}

const pageShapes = new Map<Shape, Shape>();

/** The documented shape of a list. */
export function PageOf(item: Shape): Shape {
  class Listed {
    @List(() => item) data!: object[];
    @Text({ max: 400, nullable: true }) nextCursor!: string | null;
  }
  if (!pageShapes.has(item)) pageShapes.set(item, Object.defineProperty(Listed, 'name', { value: `${item.name}Page` }));
  return pageShapes.get(item)!;
}

/** The key after which a page starts, and how many rows to fetch: one more than the page holds. */
export function pageBounds({ limit = DEFAULT_LIMIT, cursor }: PageQuery): {
  before: string | undefined;
  fetch: number;
} {
  const before = cursor && Buffer.from(cursor, 'base64url').toString();
  if (before !== undefined && (Buffer.from(before).toString('base64url') !== cursor || before.includes('\0'))) {
    throw Problem.invalid('cursor', 'must be the nextCursor of an earlier page');
  }
  return { before, fetch: limit + 1 };
}

/** Makes a page of rows that were fetched within `pageBounds`. */
export function pageOf<Row, Item>(
  rows: Row[],
  { limit = DEFAULT_LIMIT }: PageQuery,
  keyOf: (row: Row) => string,
  view: (row: Row) => Item,
): Page<Item> {
  const nextCursor = rows.length > limit ? Buffer.from(keyOf(rows[limit - 1]!)).toString('base64url') : null;
  return { data: rows.slice(0, limit).map(view), nextCursor };
}

/** Pages a query by its rows' ids, newest first. */
export async function paged<Row extends ObjectLiteral & { id: string }, Item>(
  select: SelectQueryBuilder<Row>,
  query: PageQuery,
  view: (row: Row) => Item,
): Promise<Page<Item>> {
  const { before, fetch } = pageBounds(query);
  if (before !== undefined) select.andWhere(`${select.alias}.id < :before`, { before });
  return pageOf(await select.orderBy(`${select.alias}.id`, 'DESC').limit(fetch).getMany(), query, ({ id }) => id, view);
}

/** Narrows a query to rows made between `from` and `to`. Ids begin with their time, so the index on id serves. */
export function madeBetween<Row extends ObjectLiteral>(
  select: SelectQueryBuilder<Row>,
  prefix: string,
  { from, to }: DatedPageQuery,
  timeZone: string,
): SelectQueryBuilder<Row> {
  const idAt = (ms: number) => `${prefix}_${Math.max(0, ms).toString(16).padStart(12, '0')}`;
  if (from) select.andWhere(`${select.alias}.id >= :fromId`, { fromId: idAt(+instantOf(from, timeZone, 'start')) });
  if (to) select.andWhere(`${select.alias}.id < :toId`, { toId: idAt(+instantOf(to, timeZone, 'end') + 1) });
  return select;
}

/** For `where`: the filters that were given. TypeORM refuses an undefined one. */
export function given<Filters extends object>(filters: Filters): Partial<Filters> {
  return Object.fromEntries(Object.entries(filters).filter(([, value]) => value !== undefined)) as Partial<Filters>;
}
