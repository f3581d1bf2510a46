import { MoneyMoved, type Funding, type GiftMovementKind } from '@holdfast/contracts';
import { send, type Effect, type EventFacts, type Projection } from '@holdfast/rules';

/** What can happen to a card's value, with the movement that the ledger books for it. */
const BOOKED_AS = {
  issued: 'gift_issued',
  sold: 'gift_sold',
  imported: 'gift_imported',
  import_undone: 'gift_import_undone',
  loaded: 'gift_issued',
  adjusted: 'gift_adjusted',
  redeemed: 'gift_redeemed',
  refunded: 'gift_refunded',
  sale_refunded: 'gift_sale_refunded',
  cashed_out: 'gift_cashed_out',
  expired: 'gift_expired',
  expiry_undone: 'gift_expiry_undone',
  transferred: null,
  frozen: null,
  unfrozen: null,
  expiry_changed: null,
} as const satisfies Record<string, GiftMovementKind | null>;

export type ActivityType = keyof typeof BOOKED_AS;
export const ACTIVITY_TYPES = Object.keys(BOOKED_AS) as ActivityType[];

export interface ActivityDetails {
  readonly reason?: string;
  readonly checkoutId?: string;
  readonly refundId?: string;
  readonly otherGiftCardId?: string;
}

export interface Activity extends ActivityDetails {
  /** An import's id stands for all of its cards, so that one row activates them. */
  readonly giftCardId: string;
  readonly type: ActivityType;
  readonly funding: Funding;
  /** The change to the balance. */
  readonly amount: number;
}

/** The ledger's entry for some activity. History and ledger are made from the same values, so they cannot differ. */
export function booked(source: string, currency: string, activities: readonly Activity[]): Effect[] {
  const movements = activities.flatMap(({ type, funding, amount }) => {
    const kind = BOOKED_AS[type];
    return kind && amount !== 0 ? [{ kind, funding, amount: type === 'adjusted' ? amount : Math.abs(amount) }] : [];
  });
  return movements.length > 0 ? [send(MoneyMoved, { source, currency, movements })] : [];
}

/** Writes a stream's share of the cards' history. `source` is that of the ledger's entry. */
export function activityLog<State, Event>(
  read: (event: Event, state: State, facts: EventFacts) => { source: string; activities: readonly Activity[] },
): Projection<State, Event> {
  return {
    table: 'gift_activity',
    rows(event, state, facts) {
      const { source, activities } = read(event, state, facts);
      return activities.map(({ giftCardId, type, funding, amount, ...details }, place) => ({
        time: facts.time,
        amount,
        place,
        card_id: giftCardId,
        store_id: facts.storeId,
        type,
        funding,
        source,
        actor: facts.actor,
        details,
      }));
    },
  };
}
