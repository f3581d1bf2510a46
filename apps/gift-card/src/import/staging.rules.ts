import type { Funding } from '@holdfast/contracts';
import { toMajorUnits } from '@holdfast/money';
import {
  defineJob,
  existing,
  notFound,
  refuse,
  schedule,
  unschedule,
  type Command,
  type Effect,
  type Refusal,
  type Streams,
} from '@holdfast/rules';
import { booked } from '../activity/activity.rules';
import { Cards, ifLive, type Credentials } from '../card/card.rules';
import { discarded, isLeftOver } from '../card/programme.rules';
import { importActivity, Imports, type ImportEvent, type ImportState, type ImportTerms } from './import.rules';

/** An import that has staged nothing for this long has lost its process. */
export const IDLE_LIMIT_MS = 8000;
const MAX_LISTED_ROWS = 1000;
const ROWS_IN_DETAIL = 5;

/** Abandons an import that has stalled, and discards the cards of one that was abandoned or undone. */
export const TidyImport = defineJob<null>('TidyGiftImport');

export interface FileCard extends Credentials {
  readonly line: number;
  readonly amount: number;
  readonly expiresAt?: string;
  readonly wasBlocked?: boolean;
}

export interface BadRow {
  readonly line: number;
  readonly message: string;
}

export function refuseRows(rows: readonly BadRow[]): Refusal {
  const listed = rows.toSorted((a, b) => a.line - b.line).slice(0, MAX_LISTED_ROWS);
  const first = listed.slice(0, ROWS_IN_DETAIL).map(({ line, message }) => `Line ${line}: ${message}`);
  const more = rows.length > ROWS_IN_DETAIL ? [`${rows.length} rows are bad in all.`] : [];
  return refuse('invalid', 'invalid_request', ['Nothing was imported.', ...first, ...more].join(' '), {
    badRows: rows.length,
    errors: listed.map((row) => ({ field: `line ${row.line}`, ...row })),
  });
}

/** Sorts a file's cards. One that is there already is compared as it first came, so spending it since changes nothing. */
export function compare<Card extends FileCard>(streams: Streams, cards: readonly Card[], funding: Funding) {
  const fresh: Card[] = [];
  const badRows: BadRow[] = [];
  for (const card of cards) {
    const known = ifLive(streams, streams.find(Cards, 'code_hash', card.codeHash));
    if (!known) {
      fresh.push(card);
      continue;
    }
    const differences = [
      known.amount !== card.amount && `balance (it came with ${toMajorUnits(known.amount, known.currency)})`,
      (known.importId ? known.importedExpiry : known.expiresAt) !== card.expiresAt && 'expiry',
      !known.wasBlocked !== !card.wasBlocked && 'status',
      known.pinHash !== card.pinHash && 'PIN',
      known.funding !== funding && 'funding',
    ].filter(Boolean);
    if (differences.length > 0) {
      const message = `this card is already here as ${known.id}, with another ${differences.join(' and ')}.`;
      badRows.push({ line: card.line, message });
    }
  }
  return { fresh, badRows };
}

/** Changes nothing: it loads what `compare` reads. */
export function loadCodes(cards: readonly FileCard[]): Command {
  return { needs: cards.map(({ codeHash }) => Cards.by('code_hash', codeHash)), decide: () => [] };
}

const watch = (id: string, nowMs: number) => schedule(TidyImport, id, null, nowMs + IDLE_LIMIT_MS);

/** A store stages one import at a time, so that two files cannot each get half of the same codes. */
export function startImport(id: string, storeId: string, terms: ImportTerms, skipped: number): Command {
  return {
    decide(streams, nowMs) {
      if (streams.get(Imports, id)) return [];
      if (streams.find(Imports, 'staging_for', storeId))
        return refuse('conflict', 'import_in_progress', 'Another import is running.');
      return [Imports.append(id, { type: 'ImportStarted', ...terms, skipped }), watch(id, nowMs)];
    },
  };
}

export const INTERRUPTED = refuse('conflict', 'import_interrupted', 'The import stalled, and nothing was imported.');

/** The cards can be neither seen nor spent until the import is activated. */
export function stageCards(importId: string, cards: readonly (FileCard & { id: string })[]): Command {
  return {
    needs: [Imports.byId(importId), ...loadCodes(cards).needs!, ...cards.map(({ id }) => Cards.fresh(id))],
    decide(streams, nowMs) {
      const { status, currency, funding } = existing(streams.get(Imports, importId));
      if (status !== 'staging') return INTERRUPTED;
      // The answer to an earlier commit of this chunk was lost.
      if (cards.some(({ id }) => streams.get(Cards, id))) return [];
      const { fresh, badRows } = compare(streams, cards, funding);
      if (badRows.length > 0) return refuseRows(badRows);

      const effects = fresh.flatMap(({ id, line, ...card }) => {
        const leftOver = streams.find(Cards, 'code_hash', card.codeHash);
        const staged = Cards.append(id, { type: 'GiftCardStaged', ...card, currency, funding, importId });
        return leftOver ? [discarded(streams, leftOver), staged] : [staged];
      });
      const total = fresh.reduce((sum, { amount }) => sum + amount, 0);
      const tally = { count: fresh.length, total, skipped: cards.length - fresh.length };
      return [...effects, Imports.append(importId, { type: 'ImportChunkStaged', ...tally }), watch(importId, nowMs)];
    },
  };
}

function withEntry(state: ImportState, event: ImportEvent): Effect[] {
  const { source, activities } = importActivity(event, state);
  return [Imports.append(state.id, event), ...booked(source, state.currency, activities)];
}

export function activateImport(id: string): Command {
  return {
    needs: [Imports.byId(id)],
    decide(streams) {
      const state = streams.get(Imports, id);
      if (state?.status !== 'staging' || state.count + state.skipped < state.rows) return INTERRUPTED;
      return [...withEntry(state, { type: 'ImportActivated' }), unschedule(TidyImport, id)];
    },
  };
}

export function abandonImport(id: string): Command {
  return {
    decide: (streams) =>
      streams.get(Imports, id)?.status === 'staging'
        ? [Imports.append(id, { type: 'ImportAbandoned' }), schedule(TidyImport, id, null)]
        : [],
  };
}

export function undoImport(id: string): Command {
  return {
    needs: [Imports.byId(id)],
    decide(streams) {
      const state = streams.get(Imports, id);
      if (!state) return notFound('import');
      if (state.status === 'undone') return [];
      if (state.status !== 'active') return refuse('conflict', 'import_not_active', `The import is ${state.status}.`);
      if (streams.counter(Imports, id, 'uses') > 0) {
        const detail = 'A card of this import has been spent, loaded, adjusted or replaced, or has value held.';
        return refuse('conflict', 'import_in_use', detail);
      }
      const expired = streams.counter(Imports, id, 'expired');
      return [...withEntry(state, { type: 'ImportUndone', expired }), schedule(TidyImport, id, null)];
    },
  };
}

/** `cardIds` are some of the import's cards that were not discarded yet. */
export function tidyImport(id: string, cardIds: readonly string[]): Command {
  return {
    needs: [Imports.byId(id), ...cardIds.map((cardId) => Cards.byId(cardId))],
    decide(streams, nowMs) {
      const { status, updatedAt } = existing(streams.get(Imports, id));
      if (status === 'staging') {
        const activeAtMs = Date.parse(updatedAt);
        return nowMs - activeAtMs < IDLE_LIMIT_MS ? [watch(id, activeAtMs)] : abandonImport(id).decide(streams, nowMs);
      }
      if (status === 'active' || cardIds.length === 0) return [];
      const cards = streams.getAll(Cards, cardIds).map(existing);
      const discards = cards.filter((card) => !card.isDiscarded && isLeftOver(streams, card));
      return [...discards.map((card) => discarded(streams, card)), schedule(TidyImport, id, null)];
    },
  };
}
