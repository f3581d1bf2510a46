import { Link } from 'wouter';
import { formatMoney } from '../../shell/format';
import { useGet } from '../kit/queries';
import { usePaths } from '../kit/scope';
import { count } from '../kit/values';

/** What someone should look at, if anything. */
export function Attention() {
  const pathOf = usePaths();
  const queue = useGet('/v1/offline/queue', {}).data;
  return (
    <div className="attention">
      {!!queue?.depth && (
        <Link href={`${pathOf('offline')}?status=queued`}>
          {count(queue.depth, 'offline payment')} waiting for the bank, {formatMoney(queue.exposure, queue.currency)} in all
        </Link>
      )}
    </div>
  );
}
