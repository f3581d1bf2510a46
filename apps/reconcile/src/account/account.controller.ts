import {
  accepted,
  change,
  created,
  given,
  ok,
  paged,
  PageOf,
  PageQuery,
  Problem,
  requireCurrency,
  Route,
  type Call,
  type Change,
  type Page,
} from '@holdfast/http-api';
import { newId } from '@holdfast/ids';
import { existing, notFound } from '@holdfast/rules';
import { Controller } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { FeedReader } from '../feed/feed-reader';
import { dayOf } from '../transaction/transaction.rules';
import { isRefreshing, requestRefresh } from '../feed/poll.rules';
import { Account, accountView, CreateAccount, RefreshAccount, UpdateAccount } from './account.dto';
import { accountOf, AccountRow } from './account.entity';
import { accountLinked, Accounts, type AccountSource } from './account.rules';

@Controller()
export class AccountController {
  constructor(
    private readonly database: DataSource,
    private readonly feeds: FeedReader,
  ) {}

  @Route('POST', '/v1/accounts', {
    summary: 'Link a bank account',
    access: 'own',
    body: CreateAccount,
    returns: Account,
  })
  async create(call: Call<CreateAccount>): Promise<Change> {
    const { name, currency, role } = call.body;
    if (role) requireCurrency(call.store, currency);
    const id = newId('acc');
    const terms = { name, currency, source: sourceOf(call), ...given({ role }) };
    const today = dayOf(Date.now());
    const page = await this.feeds.page({ ...terms, storeId: call.store.id }, { from: today, to: today });
    // A bank that is merely away is polled until it is back.
    if ('error' in page && page.isUnknownAccount) throw Problem.invalid('source.cardId', 'names no card');
    return change({
      resourceId: id,
      command: { needs: [Accounts.fresh(id)], decide: () => accountLinked(id, terms) },
      reply: (streams, id) => created(accountView(existing(streams.get(Accounts, id)))),
      location: (id) => `/v1/accounts/${id}`,
    });
  }

  @Route('PATCH', '/v1/accounts/:id', {
    summary: 'Rename an account',
    access: 'own',
    body: UpdateAccount,
    returns: Account,
  })
  update({ id, body: { name } }: Call<UpdateAccount>): Change {
    const renamed = Accounts.append(id, { type: 'AccountUpdated', changes: { name } });
    return change({
      resourceId: id,
      command: { decide: (streams) => (streams.get(Accounts, id) ? [renamed] : notFound('account')) },
      reply: (streams, id) => ok(accountView(existing(streams.get(Accounts, id)))),
    });
  }

  @Route('POST', '/v1/accounts/:id/refresh', {
    summary: 'Poll an account now',
    description: 'Answers when the poll has ended. If it failed, the status is `failing` and `error` says why.',
    access: 'manage',
    body: RefreshAccount,
    status: 200,
    returns: Account,
    alsoAnswers: [202],
  })
  refresh({ id, body }: Call<RefreshAccount>): Change {
    return change({
      resourceId: id,
      command: requestRefresh(id, body.confirmRemovals),
      reply(streams, id) {
        const account = existing(streams.get(Accounts, id));
        return (isRefreshing(account) ? accepted : ok)(accountView(account));
      },
      location: (id) => `/v1/accounts/${id}`,
    });
  }

  @Route('GET', '/v1/accounts', {
    summary: 'List accounts',
    access: 'books',
    query: PageQuery,
    returns: PageOf(Account),
  })
  list({ store, query }: Call<undefined, PageQuery>): Promise<Page<Account>> {
    const select = this.database.createQueryBuilder(AccountRow, 'account').where({ storeId: store.id });
    return paged(select, query, ({ state }) => accountView(state));
  }

  @Route('GET', '/v1/accounts/:id', { summary: 'Get an account', access: 'books', returns: Account })
  async get(call: Call): Promise<Account> {
    return accountView(await accountOf(this.database, call));
  }
}

function sourceOf({ body: { source }, identity }: Call<CreateAccount>): AccountSource {
  const { type, cardId } = source;
  if (type === 'statements') {
    if (cardId) throw Problem.invalid('source.cardId', 'is only for the type bank');
    return { type };
  }
  if (identity.role !== 'admin') throw new Problem(403, 'forbidden', 'Only the admin key may link a bank card.');
  if (!cardId) throw Problem.invalid('source.cardId', 'is required');
  return { type, cardId };
}
