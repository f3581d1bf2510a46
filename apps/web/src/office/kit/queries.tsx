import type { PathsOf, RequestOptions, ResultOf, SendOptions } from '@holdfast/client';
import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { use, type ReactNode } from 'react';
import { hasStatus } from '../../shell/api';
import { Empty, Failed, Loading, messageOf } from '../../shell/states';
import { StoreContext, useApi } from './scope';

export type GetPath = PathsOf<'get'>;
export type GetOptions<Path extends GetPath> = Omit<RequestOptions<'get', Path>, keyof SendOptions>;

/** What is under this key is fetched again after each event of the store. */
export const LIVE_KEY = ['office', 'live'];

/** What is under this key changes only with stores and keys. */
export const DIRECTORY_KEY = ['office', 'directory'];

/** A GET for the current store that stays up to date. */
export function useGet<Path extends GetPath>(
  path: Path,
  options: GetOptions<Path>,
  { enabled = true } = {},
): UseQueryResult<ResultOf<'get', Path>> {
  const api = useApi();
  return useQuery({
    queryKey: [...LIVE_KEY, use(StoreContext)?.id, path, options],
    // The signature above has checked the options; the compiler cannot follow a path that is still generic.
    queryFn: ({ signal }) => api.get<GetPath>(path, { ...(options as object), signal }),
    enabled,
  }) as UseQueryResult<ResultOf<'get', Path>>;
}

/** Shows the loading and error states. Data that could not be refreshed stays, with a warning, and so does an open form. */
export function Loaded<Data>({
  query,
  children,
}: {
  query: UseQueryResult<Data>;
  children: (data: Data) => ReactNode;
}) {
  const { data, error, refetch } = query;
  if (data === undefined) {
    if (!error) return <Loading />;
    if (hasStatus(error, 404)) return <Empty title="Not found">{messageOf(error)}</Empty>;
    return <Failed error={error} retry={refetch} />;
  }
  return (
    <>
      {error && (
        <p className="notice stale" role="alert">
          This may be out of date. {messageOf(error)}
          <button className="button small" onClick={() => void refetch()}>
            Try again
          </button>
        </p>
      )}
      {children(data)}
    </>
  );
}
