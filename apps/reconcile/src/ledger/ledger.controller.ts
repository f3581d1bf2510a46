import {
  found,
  instantOf,
  pageBounds,
  pageOf,
  PageOf,
  Problem,
  RawReply,
  Route,
  type Call,
  type Page,
} from '@holdfast/http-api';
import { Controller } from '@nestjs/common';
import { Readable } from 'node:stream';
import { DataSource } from 'typeorm';
import { CHART, LEDGER_ACCOUNTS } from './chart.rules';
import { EntryRow } from './entry.entity';
import { EXPORT_FORMATS, exportText } from './export-formats';
import { ALL_TIME, LedgerReader, type Span } from './ledger-reader';
import {
  entryView,
  LedgerBalance,
  LedgerBalanceQuery,
  LedgerEntry,
  LedgerEntryQuery,
  LedgerExportQuery,
} from './ledger.dto';

function spanOf({ from, to }: { from?: string; to?: string }, timeZone: string): Span {
  const start = from ? instantOf(from, timeZone, 'start') : undefined;
  const end = to ? instantOf(to, timeZone, 'end') : undefined;
  if (start && end && start > end) throw Problem.invalid('from', 'must not be later than to');
  const within = (time: Date) => (time < ALL_TIME.to ? time : ALL_TIME.to);
  return { from: within(start ?? ALL_TIME.from), to: within(end ?? ALL_TIME.to) };
}

const positionOf = ({ createdAt, id }: { createdAt: Date; id: string }) => `${+createdAt} ${id}`;

function before(position: string, span: Span): Span & { beforeId?: string } {
  const [, timeMs, beforeId] = /^(\d{1,14}) (.+)$/s.exec(position) ?? [];
  if (!timeMs) throw Problem.invalid('cursor', 'must be the nextCursor of an earlier page');
  return Number(timeMs) > +span.to ? span : { ...span, to: new Date(Number(timeMs)), beforeId };
}

@Controller()
export class LedgerController {
  constructor(
    private readonly database: DataSource,
    private readonly ledger: LedgerReader,
  ) {}

  @Route('GET', '/v1/ledger/balances', {
    summary: 'Get the balance of every account; they sum to zero',
    access: 'books',
    query: LedgerBalanceQuery,
    returns: PageOf(LedgerBalance),
  })
  async balances({ store, query }: Call<undefined, LedgerBalanceQuery>): Promise<RawReply> {
    const posted = await this.ledger.balances(store.id, spanOf({ to: query.asOf }, store.timeZone).to);
    const data = LEDGER_ACCOUNTS.flatMap((account) => {
      const own = posted.filter((row) => row.account === account);
      const rows = own.length > 0 ? own : [{ currency: store.currency, balance: '0' }];
      return rows.map(({ currency, balance }) => ({ account, type: CHART[account], currency, balance }));
    });
    // The digits go out as they are, because a double would round a balance past 2^53.
    const body = JSON.stringify({ data, nextCursor: null }).replace(/"balance":"(-?\d+)"/g, '"balance":$1');
    return new RawReply(200, { 'content-type': 'application/json; charset=utf-8' }, body);
  }

  @Route('GET', '/v1/ledger/entries', {
    summary: 'List ledger entries',
    access: 'books',
    query: LedgerEntryQuery,
    returns: PageOf(LedgerEntry),
  })
  async list({ store, query }: Call<undefined, LedgerEntryQuery>): Promise<Page<LedgerEntry>> {
    const { account, checkoutId, correlationId = checkoutId, settlementReference } = query;
    if (checkoutId && checkoutId !== correlationId) throw Problem.invalid('checkoutId', 'contradicts correlationId');
    const { before: position, fetch } = pageBounds(query);
    const span = spanOf(query, store.timeZone);
    const search = { ...(position ? before(position, span) : span), account, correlationId, settlementReference };
    return pageOf(await this.ledger.search(store.id, search, fetch), query, positionOf, entryView);
  }

  @Route('GET', '/v1/ledger/entries/:id', { summary: 'Get a ledger entry', access: 'books', returns: LedgerEntry })
  async get({ id, store }: Call): Promise<LedgerEntry> {
    return entryView(found(await this.database.manager.findOneBy(EntryRow, { id, storeId: store.id }), 'entry'));
  }

  @Route('GET', '/v1/ledger/export', {
    summary: 'Download the ledger as CSV or as an hledger journal',
    description: "Oldest first, in major units, dated in the store's time zone.",
    access: 'books',
    query: LedgerExportQuery,
    returns: Object.values(EXPORT_FORMATS).map(({ mediaType }) => mediaType),
  })
  export({ store, query }: Call<undefined, LedgerExportQuery>): RawReply {
    const format = EXPORT_FORMATS[query.format ?? 'csv'];
    const { from, to } = spanOf(query, store.timeZone);
    // A busy store would otherwise keep a slow download going for ever.
    const pages = this.ledger.pages(store.id, { from, to: new Date(Math.min(+to, Date.now())) });
    const headers = {
      'content-type': `${format.mediaType}; charset=utf-8`,
      'content-disposition': `attachment; filename="ledger-${store.id}.${format.extension}"`,
    };
    return new RawReply(200, headers, Readable.from(exportText(format, store, pages), { objectMode: false }));
  }
}
