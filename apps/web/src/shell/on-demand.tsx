import { useQuery } from '@tanstack/react-query';
import type { ComponentType } from 'react';
import { Loading } from './states';

/** A component whose code is fetched when it is first shown. With React's `lazy`, a fallback would stay for at least 300 ms. */
export function onDemand<Props extends object>(name: string, load: () => Promise<ComponentType<Props>>) {
  return function OnDemand(props: Props) {
    const { data: Loaded } = useQuery({
      queryKey: ['code', name],
      queryFn: load,
      staleTime: Infinity,
      throwOnError: true,
    });
    return Loaded ? <Loaded {...props} /> : <Loading />;
  };
}
