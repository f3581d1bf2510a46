import { Link } from 'wouter';
import { formatMoney } from '../../shell/format';
import { useGet } from '../kit/queries';
import { useMay, usePaths } from '../kit/scope';
import { count } from '../kit/values';

/** What someone should look at, if anything. */
export function Attention() {
  const pathOf = usePaths();
  const queue = useGet('/v1/offline/queue', {}).data;
  const [enabled, limit] = [useMay('books'), 20];
  const breaks = useGet('/v1/breaks', { query: { status: 'open', limit } }, { enabled }).data;
  return (
    <div className="attention">
      {!!queue?.depth && (
        <Link href={`${pathOf('offline')}?status=queued`}>
          {count(queue.depth, 'offline payment')} waiting for the bank, {formatMoney(queue.exposure, queue.currency)} in
          all
        </Link>
      )}
      {!!breaks?.data.length && (
        <Link href={`${pathOf('breaks')}?status=open`}>
          {breaks.nextCursor && 'More than '}
          {count(breaks.data.length, 'open break')} between the ledger and the bank
        </Link>
      )}
    </div>
  );
}
