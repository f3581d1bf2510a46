import { Unavailable, type JobRun } from '@holdfast/event-store';
import {
  change,
  created,
  found,
  given,
  ok,
  paged,
  PageOf,
  RawReply,
  Route,
  type Call,
  type Change,
  type Page,
} from '@holdfast/http-api';
import { newId } from '@holdfast/ids';
import { OnJob } from '@holdfast/messaging';
import { sumOf } from '@holdfast/money';
import { existing, type Command } from '@holdfast/rules';
import { Keyring } from '@holdfast/secrets';
import { Controller } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { credentialsOf } from '../card/credentials';
import { readCardFile } from './card-file';
import { GiftImport, GiftImportOptions, GiftImportQuery, GiftImportReport, importView } from './import.dto';
import { ImportRow } from './import.entity';
import { Imports } from './import.rules';
import { CHUNK_CARDS, Importer } from './importer';
import { activateImport, TidyImport, tidyImport, undoImport, type FileCard } from './staging.rules';

/** A file takes many times its size once it is read, so a large one is read alone. */
const MAX_OPEN_BYTES = 16 * 1024 * 1024;

const tallyOf = (cards: FileCard[]) => ({ count: cards.length, total: sumOf(cards.map(({ amount }) => amount)) });

function unusableAmong(cards: FileCard[]) {
  const now = new Date().toISOString();
  return {
    blocked: tallyOf(cards.filter(({ wasBlocked }) => wasBlocked)),
    expired: tallyOf(cards.filter(({ expiresAt }) => expiresAt && expiresAt <= now)),
  };
}

@Controller()
export class GiftImportController {
  private openBytes = 0;

  constructor(
    private readonly database: DataSource,
    private readonly keyring: Keyring,
    private readonly importer: Importer,
  ) {}

  @Route('POST', '/v1/gift-cards/imports', {
    summary: "Import another system's gift cards from CSV, all or none",
    description: 'Balances are in major units. A refusal lists each bad row in errors, with its line.',
    access: 'manage',
    query: GiftImportOptions,
    body: 'file',
    returns: GiftImportReport,
    alsoAnswers: [200],
  })
  async create(call: Call<Buffer, GiftImportOptions>): Promise<Change | RawReply> {
    const { length } = call.body;
    if (this.openBytes > 0 && this.openBytes + length > MAX_OPEN_BYTES)
      throw new Unavailable('Other imports are running.');
    this.openBytes += length;
    return this.importFile(call).finally(() => (this.openBytes -= length));
  }

  private async importFile(call: Call<Buffer, GiftImportOptions>): Promise<Change | RawReply> {
    const { dryRun = false, funding = 'purchased' } = call.query;
    const { id: storeId, currency, timeZone } = call.store;
    const digest = (code: string, pin?: string) => credentialsOf(this.keyring, storeId, code, pin);
    const file = await readCardFile(call.body, call.query, { currency, timeZone, digest });
    const { cards, badRows, ...reading } = file;
    const id = newId('imp');
    const terms = { currency, funding, rows: cards.length };

    if (dryRun) {
      const fresh = await this.importer.newCardsOf(file, funding, call.origin(id));
      const tally = { ...tallyOf(fresh), skipped: cards.length - fresh.length };
      return new RawReply(200, {}, { dryRun, ...terms, ...tally, ...unusableAmong(fresh), ...reading });
    }
    const keyHash = this.keyring.hash('import key', call.idempotencyKey);
    const unusable = unusableAmong(
      await this.importer.stage(id, storeId, file, { ...terms, keyHash }, call.origin(id)),
    );
    return change({
      resourceId: id,
      command: activateImport(id),
      reply: (streams, id) =>
        created({ dryRun, ...importView(existing(streams.get(Imports, id))), ...unusable, ...reading }),
      location: (id) => `/v1/gift-cards/imports/${id}`,
    });
  }

  @Route('POST', '/v1/gift-cards/imports/:id/undo', {
    summary: 'Undo an import whose cards have not been used',
    access: 'manage',
    status: 200,
    returns: GiftImport,
  })
  undo({ id }: Call): Change {
    return change({
      resourceId: id,
      command: undoImport(id),
      reply: (streams, id) => ok(importView(existing(streams.get(Imports, id)))),
    });
  }

  @Route('GET', '/v1/gift-cards/imports', {
    summary: 'List imports',
    access: 'books',
    query: GiftImportQuery,
    returns: PageOf(GiftImport),
  })
  list({ store, query }: Call<undefined, GiftImportQuery>): Promise<Page<GiftImport>> {
    const filters = given({ storeId: store.id, status: query.status });
    const select = this.database.createQueryBuilder(ImportRow, 'import').where(filters);
    return paged(select, query, ({ state }) => importView(state));
  }

  @Route('GET', '/v1/gift-cards/imports/:id', { summary: 'Get an import', access: 'books', returns: GiftImport })
  async get({ id, store }: Call): Promise<GiftImport> {
    return importView(
      found(await this.database.manager.findOneBy(ImportRow, { id, storeId: store.id }), 'import').state,
    );
  }

  @OnJob(TidyImport, { concurrency: 4 })
  async tidy(_payload: null, { key: importId }: JobRun): Promise<Command> {
    const cards = await this.database.query<{ id: string }[]>(
      `SELECT id FROM gift_cards WHERE import_id = $1 AND status <> 'discarded' ORDER BY id LIMIT ${CHUNK_CARDS}`,
      [importId],
    );
    const ids = cards.map(({ id }) => id);
    return tidyImport(importId, ids);
  }
}
