import {
  accepted,
  change,
  created,
  found,
  ok,
  paged,
  PageOf,
  PageQuery,
  Problem,
  Route,
  type Call,
  type Change,
  type Page,
} from '@holdfast/http-api';
import { newId } from '@holdfast/ids';
import { existing } from '@holdfast/rules';
import { UnreadableFile } from '@holdfast/spreadsheet';
import { readStatement, UnbalancedStatement, WrongCurrency, type StatementFile } from '@holdfast/statements';
import { Controller } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { accountOf } from '../account/account.entity';
import { StagedRows } from '../feed/staged-rows';
import { dayOf } from '../transaction/transaction.rules';
import { BankStatement, StatementHints, statementView } from './statement.dto';
import { StatementRow } from './statement.entity';
import { coverageAfter, receiveStatement, Statements, undoStatement } from './statement.rules';

const LARGE_FILE_BYTES = 1024 * 1024;

@Controller()
export class StatementController {
  private largeFiles: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly database: DataSource,
    private readonly staged: StagedRows,
  ) {}

  @Route('POST', '/v1/accounts/:id/statements', {
    summary: 'Import a bank statement: camt.053, MT940, OFX, QFX or CSV',
    description:
      'A file that cannot be read for certain gives 422 and changes nothing. Its `hint` names the query parameter that would help.',
    access: 'manage',
    query: StatementHints,
    body: 'file',
    returns: BankStatement,
    alsoAnswers: [202],
  })
  async create(call: Call<Buffer, StatementHints>): Promise<Change> {
    const { id: accountId, currency, source } = await accountOf(this.database, call);
    if (source.type !== 'statements')
      throw new Problem(409, 'account_has_feed', 'This account is fed by its bank, so it takes no statements.');
    const id = newId('stm');
    const { format, account, entries, periods, opening, closing, asOf } = await this.read(call, currency);
    await this.staged.put(id, entries);

    const span = coverageAfter(periods);
    return change({
      resourceId: id,
      command: receiveStatement(
        { accountId, format, count: entries.length, from: span[0]?.from, to: span.at(-1)?.to, opening, closing },
        {
          id,
          rowCount: entries.length,
          covers: span,
          hasOpenEnds: true,
          format,
          asOf,
          mayRemoveMany: call.query.confirmRemovals,
        },
        { account, isChosen: call.query.account !== undefined },
      ),
      reply(streams, id) {
        const statement = existing(streams.get(Statements, id));
        return (statement.outcome ? created : accepted)(statementView(statement));
      },
      location: (id) => `/v1/accounts/${accountId}/statements/${id}`,
    });
  }

  @Route('POST', '/v1/accounts/:id/statements/:statementId/undo', {
    summary: 'Remove the transactions that a statement added',
    access: 'manage',
    status: 200,
    returns: BankStatement,
    alsoAnswers: [202],
  })
  undo({ id: accountId, params: { statementId = '' } }: Call): Change {
    return change({
      resourceId: statementId,
      command: undoStatement(accountId, statementId),
      reply(streams, id) {
        const statement = existing(streams.get(Statements, id));
        return (statement.undone ? ok : accepted)(statementView(statement));
      },
    });
  }

  @Route('GET', '/v1/accounts/:id/statements', {
    summary: 'List imported statements',
    access: 'books',
    query: PageQuery,
    returns: PageOf(BankStatement),
  })
  async list(call: Call<undefined, PageQuery>): Promise<Page<BankStatement>> {
    const { id: accountId } = await accountOf(this.database, call);
    const select = this.database.createQueryBuilder(StatementRow, 'statement').where({ accountId });
    return paged(select, call.query, ({ state }) => statementView(state));
  }

  @Route('GET', '/v1/accounts/:id/statements/:statementId', {
    summary: 'Get an imported statement',
    access: 'books',
    returns: BankStatement,
  })
  async get({ id: accountId, store, params }: Call): Promise<BankStatement> {
    const row = await this.database.manager.findOneBy(StatementRow, {
      id: params.statementId,
      accountId,
      storeId: store.id,
    });
    return statementView(found(row, 'statement').state);
  }

  /** Large files are read one at a time, which bounds the memory that they take. */
  private async read({ body, query }: Call<Buffer, StatementHints>, currency: string): Promise<StatementFile> {
    const read = () => readStatement(body, { ...query, currency, today: dayOf(Date.now()) }).catch(refuse);
    if (body.length < LARGE_FILE_BYTES) return read();
    const file = this.largeFiles.then(read);
    this.largeFiles = file.then(
      () => undefined,
      () => undefined,
    );
    return file;
  }
}

function refuse(error: unknown): never {
  if (!(error instanceof UnreadableFile)) throw error;
  const { message, hint, line } = error;
  if (error instanceof WrongCurrency) throw new Problem(400, 'currency_mismatch', message);
  if (error instanceof UnbalancedStatement)
    throw new Problem(422, 'statement_unbalanced', message, { hint, line, difference: error.difference });
  throw new Problem(422, hint ? 'statement_ambiguous' : 'statement_unreadable', message, { hint, line });
}
