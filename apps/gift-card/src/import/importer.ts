import type { Funding } from '@holdfast/contracts';
import { Runner, Unavailable, type Origin } from '@holdfast/event-store';
import { Problem } from '@holdfast/http-api';
import { newId } from '@holdfast/ids';
import { isRefusal } from '@holdfast/rules';
import { CrashPoints } from '@holdfast/sandbox';
import { Injectable } from '@nestjs/common';
import { setTimeout as sleep } from 'node:timers/promises';
import { DataSource, MoreThan } from 'typeorm';
import type { CardFile } from './card-file';
import { ImportRow } from './import.entity';
import type { ImportTerms } from './import.rules';
import {
  abandonImport,
  compare,
  INTERRUPTED,
  loadCodes,
  refuseRows,
  stageCards,
  startImport,
  type FileCard,
} from './staging.rules';

/** Checkouts share each commit with one chunk, so this bounds how long an import delays them. */
export const CHUNK_CARDS = 250;
const WAIT_FOR_TURN_MS = 60_000;
const KEY_LIFE_MS = 30 * 86_400_000;

function* chunksOf<Item>(items: readonly Item[]): Generator<Item[]> {
  for (let start = 0; start < items.length; start += CHUNK_CARDS) yield items.slice(start, start + CHUNK_CARDS);
}

/** Takes a file's cards through the write path, a chunk at a time. */
@Injectable()
export class Importer {
  constructor(
    private readonly database: DataSource,
    private readonly runner: Runner,
    private readonly crashPoints: CrashPoints,
  ) {}

  /** The cards that the store does not have yet. Throws a problem that lists every bad row. */
  async newCardsOf(file: CardFile, funding: Funding, origin: Origin): Promise<FileCard[]> {
    const fresh: FileCard[] = [];
    const badRows = [...file.badRows];
    for (const chunk of chunksOf(file.cards)) {
      const sorted = await this.runner.run(loadCodes(chunk), origin, (streams) => compare(streams, chunk, funding));
      if (isRefusal(sorted)) throw Problem.of(sorted);
      fresh.push(...sorted.fresh);
      badRows.push(...sorted.badRows);
    }
    if (badRows.length > 0) throw Problem.of(refuseRows(badRows));
    return fresh;
  }

  /**
   * Waits for the store's turn, and stages the new cards. Stages nothing if an import under the same key has finished,
   * because the reply that it stored will answer this request.
   */
  async stage(id: string, storeId: string, file: CardFile, terms: ImportTerms, origin: Origin): Promise<FileCard[]> {
    const { manager } = this.database;
    for (const untilMs = Date.now() + WAIT_FOR_TURN_MS; Date.now() < untilMs; await sleep(200)) {
      if (await manager.existsBy(ImportRow, { stagingFor: storeId })) continue;
      const sameKey = { storeId, keyHash: terms.keyHash, createdAt: MoreThan(new Date(Date.now() - KEY_LIFE_MS)) };
      const finished = ['active', 'undone'].map((status) => ({ ...sameKey, status }));
      if (await manager.existsBy(ImportRow, finished)) return [];

      const fresh = await this.newCardsOf(file, terms.funding, origin);
      if (await this.runner.run(startImport(id, storeId, terms, terms.rows - fresh.length), origin)) continue;
      await this.stageChunks(id, fresh, origin);
      return fresh;
    }
    throw new Unavailable('Another import is still running in this store.');
  }

  private async stageChunks(id: string, cards: readonly FileCard[], origin: Origin): Promise<void> {
    for (const chunk of chunksOf(cards)) {
      const withIds = chunk.map((card) => ({ ...card, id: newId('gc') }));
      const refusal = await this.runner.run(stageCards(id, withIds), origin);
      if (refusal === INTERRUPTED) throw new Unavailable(refusal.detail);
      if (refusal) {
        await this.runner.run(abandonImport(id), origin);
        throw Problem.of(refusal);
      }
      this.crashPoints.pass('after-import-chunk');
    }
  }
}
