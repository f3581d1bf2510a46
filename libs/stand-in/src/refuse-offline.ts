import type { StandInLimits } from './policy';

export interface OfflineSale {
  readonly amount: number;
  /** The card is on the lost-and-stolen list. */
  readonly isListed: boolean;
  /** What waits for playback already. */
  readonly exposure: number;
  /** The time since a till last synced its list to the end; Infinity if it never has. */
  readonly listAgeMs?: number;
}

const DETAILS = {
  not_offered: 'This store approves no payments offline.',
  card_listed: 'The card is reported lost or stolen.',
  list_stale: 'The list of lost and stolen cards is too old to approve a payment offline.',
  over_floor_limit: 'The amount is over the limit for one offline payment.',
  over_total_limit: 'The amount would take the offline payments that await playback over their limit.',
};

export interface OfflineRefusal {
  readonly reason: keyof typeof DETAILS;
  /** The 402 code that stands for it. */
  readonly code: 'card_lost_or_stolen' | 'bank_unavailable';
  readonly detail: string;
}

/** The one rule for approving a payment without the bank, at the gateway and at a till. Undefined approves. */
export function refuseOffline(sale: OfflineSale, limits: StandInLimits | null | undefined): OfflineRefusal | undefined {
  const reason = limits ? brokenRule(sale, limits) : 'not_offered';
  if (!reason) return undefined;
  return {
    reason,
    code: reason === 'card_listed' ? 'card_lost_or_stolen' : 'bank_unavailable',
    detail: DETAILS[reason],
  };
}

function brokenRule(
  { amount, isListed, exposure, listAgeMs = 0 }: OfflineSale,
  { floorLimit, totalLimit, maxListAgeSeconds = Infinity }: StandInLimits,
): OfflineRefusal['reason'] | undefined {
  if (isListed) return 'card_listed';
  if (listAgeMs > maxListAgeSeconds * 1000) return 'list_stale';
  if (amount > floorLimit) return 'over_floor_limit';
  if (exposure + amount > totalLimit) return 'over_total_limit';
  return undefined;
}
