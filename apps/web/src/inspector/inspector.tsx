import { Loading } from '../shell/states';

export function Inspector(_: { storeId: string; id: string }) {
  return <Loading />;
}
