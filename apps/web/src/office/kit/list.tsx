import type { ItemOf } from '@holdfast/client';
import type { UseQueryResult } from '@tanstack/react-query';
import { useEffect, useRef, useState } from 'react';
import { useSearchParams } from 'wouter';
import { Empty } from '../../shell/states';
import { Filters, type Filter, type FilterValues } from './filters';
import { Loaded, useGet, type GetOptions, type GetPath } from './queries';
import { Table, type TableProps } from './table';

const PAGE_ROWS = 25;

type QueryOf<Path extends GetPath> = GetOptions<Path> extends { query?: infer Query } ? NonNullable<Query> : never;

interface ListProps<Path extends GetPath> extends TableProps<ItemOf<Path>> {
  route: Path;
  /** The `{id}` of the route. */
  id?: string;
  /** Narrows the list, out of the reader's reach. */
  only?: QueryOf<Path>;
  filters?: readonly Filter<keyof QueryOf<Path> & string>[];
  /** What to say when nothing is there, and nothing was searched for. */
  empty: [title: string, hint?: string];
  /** Where a page has two lists: the name in the URL for the second one's cursor. */
  cursorName?: string;
}

/** A live, keyset-paged collection. Its filters and its page are in the URL. */
export function List<Path extends GetPath>({
  route,
  id,
  only,
  filters = [],
  empty,
  cursorName = 'cursor',
  ...table
}: ListProps<Path>) {
  type Page = { data: (ItemOf<Path> & object)[]; nextCursor: string | null };
  const [search, setSearch] = useSearchParams();
  const cursor = search.get(cursorName) ?? undefined;
  const values: FilterValues = Object.fromEntries(
    filters.flatMap(({ name }) => (search.get(name) ? [[name, search.get(name)!]] : [])),
  );
  const options = { path: { id }, query: { ...values, ...(only as object), cursor, limit: PAGE_ROWS } };
  const query = useGet(route, options as unknown as GetOptions<Path>) as UseQueryResult<Page>;

  const place = JSON.stringify(options);
  const [held, hold] = useState<{ place: string; page: Page }>();
  const paused = held?.place === place ? held.page : undefined;

  const frame = useRef<HTMLDivElement>(null);
  const shownPlace = useRef(place);
  useEffect(() => {
    // A button or field that was replaced must not send the keyboard back to the top of the page.
    if (shownPlace.current !== place && document.activeElement === document.body) frame.current?.focus();
    shownPlace.current = place;
  }, [place]);

  function turnTo(next: string | null): void {
    const turned = new URLSearchParams(search);
    if (next) turned.set(cursorName, next);
    else turned.delete(cursorName);
    setSearch(turned);
  }

  function show(fetched: Page) {
    const page = paused ?? fetched;
    const isSearch = cursor !== undefined || Object.keys(values).length > 0;
    const [title, hint] = isSearch ? ['Nothing matches', 'Check the spelling, or clear a filter.'] : empty;
    return (
      <>
        {page.data.length > 0 ? (
          <Table {...table} rows={page.data} />
        ) : (
          <div className="panel">
            <Empty title={title}>{hint}</Empty>
          </div>
        )}
        {(cursor ?? page.nextCursor) && (
          <nav className="pager" aria-label={`Pages of ${table.name.toLowerCase()}`}>
            <button className="button small" disabled={!cursor} onClick={() => turnTo(null)}>
              Newest
            </button>
            <button className="button small" disabled={!page.nextCursor} onClick={() => turnTo(page.nextCursor)}>
              Older
            </button>
            {!cursor && (
              <button className="button small" onClick={() => hold(paused ? undefined : { place, page })}>
                {paused ? 'Resume updates' : 'Pause updates'}
              </button>
            )}
          </nav>
        )}
      </>
    );
  }

  return (
    <div className="list" ref={frame} tabIndex={-1}>
      {filters.length > 0 && <Filters filters={filters} values={values} onChange={(next) => setSearch({ ...next })} />}
      <Loaded query={query}>{show}</Loaded>
    </div>
  );
}
