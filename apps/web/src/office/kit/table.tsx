import type { ReactNode } from 'react';
import { Link } from 'wouter';

export interface Column<Row> {
  readonly name: string;
  cell(row: Row): ReactNode;
  /** Numbers and buttons sit at the right. */
  readonly isEnd?: boolean;
  /** Left out on a phone. */
  readonly isExtra?: boolean;
}

export interface TableProps<Row> {
  name: string;
  columns: readonly Column<Row>[];
  /** Makes the first cell a link, which covers its row. */
  linkOf?(row: Row): string;
}

const classOf = ({ isEnd, isExtra }: Column<never>) => [isEnd && 'end', isExtra && 'extra'].filter(Boolean).join(' ');

export function Table<Row extends object>({
  name,
  columns,
  linkOf,
  rows,
}: TableProps<NoInfer<Row>> & { rows: readonly Row[] }) {
  return (
    <div className="panel table">
      <table aria-label={name}>
        <thead>
          <tr>
            {columns.map((column) => (
              <th key={column.name} scope="col" className={classOf(column)}>
                {column.name || <span className="visually-hidden">Actions</span>}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, place) => (
            <tr key={'id' in row ? String(row.id) : place}>
              {columns.map((column, index) => (
                <td key={column.name} className={classOf(column)}>
                  {index === 0 && linkOf ? (
                    <Link className="row-link" href={linkOf(row)}>
                      {column.cell(row)}
                    </Link>
                  ) : (
                    column.cell(row)
                  )}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
