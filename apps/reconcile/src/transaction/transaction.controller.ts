import { found, pageBounds, PageOf, pageOf, Problem, Route, type Call, type Page } from '@holdfast/http-api';
import { Controller } from '@nestjs/common';
import { isDate } from '@holdfast/spreadsheet';
import { DataSource } from 'typeorm';
import { accountOf } from '../account/account.entity';
import { TransactionStore } from './transaction-store';
import { SyncQuery, Transaction, TransactionQuery, TransactionSync, transactionView } from './transaction.dto';
import { netChanges, parseTransactionId, transactionId, type Transaction as Stored } from './transaction.rules';

@Controller()
export class TransactionController {
  constructor(
    private readonly database: DataSource,
    private readonly transactions: TransactionStore,
  ) {}

  @Route('GET', '/v1/accounts/:id/transactions', {
    summary: "List an account's transactions, the latest booking date first",
    access: 'books',
    query: TransactionQuery,
    returns: PageOf(Transaction),
  })
  async list(call: Call<undefined, TransactionQuery>): Promise<Page<Transaction>> {
    const account = await accountOf(this.database, call);
    const { from, to, pending, kind, reference, payoutId } = call.query;
    const { before, fetch } = pageBounds(call.query);
    const [, date, number] = /^(\d{4}-\d\d-\d\d) (\d{1,15})$/.exec(before ?? '') ?? [];
    if (before !== undefined && !isDate(date ?? ''))
      throw Problem.invalid('cursor', 'must be the nextCursor of an earlier page');
    // `number + 0` and a limit that it cannot see keep the planner on the index that has the list's order,
    // even just after an import, when its statistics say that the account is nearly empty.
    const rows = await this.transactions.select(
      account.id,
      `NOT is_removed AND number + 0 <= $2 AND ($3::date IS NULL OR (date, number) < ($3, $4))
       AND ($5::date IS NULL OR date >= $5) AND ($6::date IS NULL OR date <= $6) AND ($7::boolean IS NULL OR pending = $7)
       AND ($8::text IS NULL OR kind = $8) AND ($9::text IS NULL OR reference = $9) AND ($10::text IS NULL OR payout_id = $10)
       ORDER BY date DESC, number DESC LIMIT (SELECT $11::int)`,
      ...[account.published, date, number, from, to, pending, kind, reference, payoutId, fetch],
    );
    return pageOf(
      rows,
      call.query,
      (row) => `${row.date} ${row.number}`,
      (row) => transactionView(account, row),
    );
  }

  @Route('GET', '/v1/accounts/:id/transactions/sync', {
    summary: "Follow the changes to an account's transactions",
    description: 'The cursor is a place in an append-only log, so it never skips or repeats a change.',
    access: 'books',
    query: SyncQuery,
    returns: TransactionSync,
  })
  async sync(call: Call<undefined, SyncQuery>): Promise<TransactionSync> {
    const account = await accountOf(this.database, call);
    const { cursor, limit = 500 } = call.query;
    const place = cursor
      ? parseTransactionId(Buffer.from(cursor, 'base64url').toString())
      : { accountId: account.id, number: 0 };
    if (place?.accountId !== account.id || place.number > account.published) {
      throw Problem.invalid('cursor', 'must be a nextCursor of this account');
    }
    const { changes, sequence } = await this.transactions.changesAfter(account, place.number, limit);
    const { added, modified, removed } = netChanges(changes);
    const view = (row: Stored) => transactionView(account, row);
    return {
      added: added.map(view),
      modified: modified.map(view),
      removed: removed.map(view),
      nextCursor: Buffer.from(transactionId(account.id, sequence)).toString('base64url'),
      hasMore: sequence < account.published,
    };
  }

  @Route('GET', '/v1/accounts/:id/transactions/:transactionId', {
    summary: 'Get a transaction',
    access: 'books',
    returns: Transaction,
  })
  async get(call: Call): Promise<Transaction> {
    const account = await accountOf(this.database, call);
    const key = parseTransactionId(call.params.transactionId ?? '');
    const [row] =
      key?.accountId === account.id
        ? await this.transactions.select(account.id, 'number = $2 AND NOT is_removed', key.number)
        : [];
    return transactionView(account, found(row, 'transaction'));
  }
}
