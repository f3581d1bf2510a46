import { Loading } from '../shell/states';

export default function Office() {
  return <Loading />;
}
