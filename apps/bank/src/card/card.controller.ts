import {
  change,
  created,
  found,
  given,
  ok,
  paged,
  PageOf,
  PageQuery,
  Route,
  type Call,
  type Change,
  type Page,
} from '@holdfast/http-api';
import { newId } from '@holdfast/ids';
import { existing, type Streams } from '@holdfast/rules';
import { newSecret } from '@holdfast/secrets';
import { Controller } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { BankCard, BankCardQuery, BankNotice, cardView, CreateBankCard, noticeView, ReportBankCard } from './card.dto';
import { CardRow, NoticeRow } from './card.entity';
import { Cards, issueCard, reportCard } from './card.rules';

const viewIn = (streams: Streams, id: string) =>
  cardView(existing(streams.get(Cards, id)), streams.counters(Cards, id));

@Controller()
export class CardController {
  constructor(private readonly database: DataSource) {}

  @Route('POST', '/v1/bank/cards', {
    summary: 'Issue a simulated bank card',
    access: 'admin',
    body: CreateBankCard,
    returns: BankCard,
  })
  create({ body }: Call<CreateBankCard>): Change {
    const { holder, currency, balance, creditLimit = 0, challenge = false, customerId, bankId } = body;
    const id = newId('card');
    return change({
      resourceId: id,
      command: issueCard(
        id,
        balance,
        { token: newSecret('tok'), holder, currency, creditLimit, challenge, customerId },
        bankId,
      ),
      reply: (streams, id) => created(viewIn(streams, id)),
      location: (id) => `/v1/bank/cards/${id}`,
    });
  }

  @Route('GET', '/v1/bank/cards', {
    summary: 'List bank cards',
    access: 'admin',
    query: BankCardQuery,
    returns: PageOf(BankCard),
  })
  list({ query }: Call<undefined, BankCardQuery>): Promise<Page<BankCard>> {
    const { bankId, customerId, status, holder } = query;
    const select = this.database.createQueryBuilder(CardRow, 'card').where(given({ bankId, customerId, status }));
    if (holder) select.andWhere('strpos(lower(card.holder), lower(:holder)) > 0', { holder });
    return paged(select, query, (row) => cardView(row.state, row));
  }

  @Route('GET', '/v1/bank/cards/:id', { summary: 'Get a bank card', access: 'admin', returns: BankCard })
  async get({ id }: Call): Promise<BankCard> {
    const row = await this.card(id);
    return cardView(row.state, row);
  }

  @Route('POST', '/v1/bank/cards/:id/report', {
    summary: 'Report a bank card lost or stolen',
    access: 'admin',
    body: ReportBankCard,
    status: 200,
    returns: BankCard,
  })
  report({ id, body }: Call<ReportBankCard>): Change {
    return change({
      resourceId: id,
      command: reportCard(id, body.reason),
      reply: (streams) => ok(viewIn(streams, id)),
    });
  }

  @Route('GET', '/v1/bank/cards/:id/notices', {
    summary: "List the over-limit notices sent to a card's holder",
    access: 'admin',
    query: PageQuery,
    returns: PageOf(BankNotice),
  })
  async notices({ id, query }: Call<undefined, PageQuery>): Promise<Page<BankNotice>> {
    await this.card(id);
    return paged(this.database.createQueryBuilder(NoticeRow, 'notice').where({ cardId: id }), query, noticeView);
  }

  private async card(id: string): Promise<CardRow> {
    return found(await this.database.manager.findOneBy(CardRow, { id }), 'card');
  }
}
