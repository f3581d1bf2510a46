import { useQuery } from '@tanstack/react-query';
import { clientFor } from '../shell/api';
import { formatMoney, inWords } from '../shell/format';
import { Failed, Loading } from '../shell/states';

export function LedgerEntries({ storeId, id }: { storeId: string; id: string }) {
  const { data, error, refetch } = useQuery({
    queryKey: ['inspector', id, 'entries'],
    queryFn: () => clientFor(storeId).get('/v1/ledger/entries', { query: { correlationId: id, limit: 500 } }),
  });
  if (!data) return error ? <Failed error={error} retry={refetch} /> : <Loading />;
  if (data.data.length === 0) return <p className="muted">None. Only money that is taken or given back is booked.</p>;

  return (
    <table className="entries">
      <thead>
        <tr>
          <th scope="col">Account</th>
          <th scope="col">Debit</th>
          <th scope="col">Credit</th>
        </tr>
      </thead>
      {data.data.toReversed().map(({ id, kind, postings, currency }) => (
        <tbody key={id}>
          <tr>
            <th scope="rowgroup" colSpan={3}>
              {inWords(kind).replaceAll('+', ', ')}
            </th>
          </tr>
          {postings
            .toSorted((a, b) => b.amount - a.amount)
            .map(({ account, amount }, index) => (
              <tr key={index}>
                <td>{inWords(account)}</td>
                <td className="amount">{amount > 0 && formatMoney(amount, currency)}</td>
                <td className="amount">{amount < 0 && formatMoney(-amount, currency)}</td>
              </tr>
            ))}
        </tbody>
      ))}
    </table>
  );
}
