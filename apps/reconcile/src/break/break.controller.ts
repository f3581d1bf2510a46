import {
  change,
  found,
  given,
  madeBetween,
  ok,
  paged,
  PageOf,
  Route,
  type Call,
  type Change,
  type Page,
} from '@holdfast/http-api';
import { existing } from '@holdfast/rules';
import { Controller } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { Break, BreakQuery, breakView, ResolveBreak } from './break.dto';
import { BreakRow } from './break.entity';
import { Breaks, resolveBreak } from './break.rules';

@Controller()
export class BreakController {
  constructor(private readonly database: DataSource) {}

  @Route('GET', '/v1/breaks', { summary: 'List breaks', access: 'books', query: BreakQuery, returns: PageOf(Break) })
  list({ store, query }: Call<undefined, BreakQuery>): Promise<Page<Break>> {
    const { status, reason, leg, reference, accountId } = query;
    const select = this.database
      .createQueryBuilder(BreakRow, 'b')
      .where({ storeId: store.id, ...given({ status, reason, leg, reference, accountId }) });
    return paged(madeBetween(select, 'brk', query, store.timeZone), query, ({ state }) => breakView(state));
  }

  @Route('GET', '/v1/breaks/:id', { summary: 'Get a break', access: 'books', returns: Break })
  async get({ id, store }: Call): Promise<Break> {
    return breakView(found(await this.database.manager.findOneBy(BreakRow, { id, storeId: store.id }), 'break').state);
  }

  @Route('POST', '/v1/breaks/:id/resolve', {
    summary: 'Resolve a break, with a note and perhaps a correcting entry',
    access: 'manage',
    body: ResolveBreak,
    status: 200,
    returns: Break,
  })
  resolve({ id, body: { note, postings } }: Call<ResolveBreak>): Change {
    return change({
      resourceId: id,
      command: resolveBreak(id, note, postings),
      reply: (streams, id) => ok(breakView(existing(streams.get(Breaks, id)))),
    });
  }
}
