import type { Funding } from '@holdfast/contracts';
import { defineAggregate, existing } from '@holdfast/rules';
import { activityLog, type Activity } from '../activity/activity.rules';

export const IMPORT_STATUSES = ['staging', 'active', 'undone', 'abandoned'] as const;

export interface ImportTerms {
  readonly currency: string;
  readonly funding: Funding;
  /** The Idempotency-Key of the request. */
  readonly keyHash: string;
  /** How many cards the file has. */
  readonly rows: number;
}

/** `count` and `total` are of new cards. `skipped` counts those that were there already. */
export interface Tally {
  readonly count: number;
  readonly total: number;
  readonly skipped: number;
}

export interface ImportState extends ImportTerms, Tally {
  readonly id: string;
  readonly storeId: string | null;
  readonly status: (typeof IMPORT_STATUSES)[number];
  readonly createdAt: string;
  readonly createdBy: string | null;
  readonly updatedAt: string;
}

export type ImportEvent =
  | ({ type: 'ImportStarted'; skipped: number } & ImportTerms)
  | ({ type: 'ImportChunkStaged' } & Tally)
  | { type: 'ImportActivated' }
  | { type: 'ImportAbandoned' }
  | { type: 'ImportUndone'; expired: number };

export function importActivity(event: ImportEvent, { id, funding, total }: ImportState) {
  const activities: Activity[] = [];
  const all = { giftCardId: id, funding };
  if (event.type === 'ImportActivated') activities.push({ ...all, type: 'imported', amount: total });
  if (event.type === 'ImportUndone') {
    if (event.expired > 0) activities.push({ ...all, type: 'expiry_undone', amount: event.expired });
    activities.push({ ...all, type: 'import_undone', amount: -total });
  }
  return { source: `${id}:${event.type === 'ImportUndone' ? 'undone' : 'activated'}`, activities };
}

export const Imports = defineAggregate<ImportState, ImportEvent>({
  name: 'gift-import',
  table: 'gift_imports',
  // `uses` counts open holds on its cards, and changes to their value. Moving it is what makes a payment and an undo
  // on two replicas exclude each other. `expired` is the breakage that an undo must take back.
  counters: ['uses', 'expired'],
  evolve(state, event, { streamId, storeId, actor, time }) {
    if (event.type === 'ImportStarted') {
      const { type, ...terms } = event;
      const made = { id: streamId, storeId, createdAt: time, createdBy: actor, updatedAt: time };
      return { ...terms, ...made, status: 'staging', count: 0, total: 0 };
    }
    const before = { ...existing(state), updatedAt: time };
    switch (event.type) {
      case 'ImportChunkStaged':
        return {
          ...before,
          count: before.count + event.count,
          total: before.total + event.total,
          skipped: before.skipped + event.skipped,
        };
      case 'ImportActivated':
        return { ...before, status: 'active' };
      case 'ImportAbandoned':
        return { ...before, status: 'abandoned' };
      case 'ImportUndone':
        return { ...before, status: 'undone' };
    }
  },
  columns: ({ status, keyHash }) => ({ status, key_hash: keyHash }),
  lookups: ({ status, storeId }) => ({ staging_for: status === 'staging' ? storeId : null }),
  projections: [activityLog(importActivity)],
  inFlight: ({ status }) => status === 'staging',
});
