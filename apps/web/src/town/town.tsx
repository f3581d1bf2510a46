import { Loading } from '../shell/states';

export function Town() {
  return <Loading />;
}
