import { defineMessage } from './channels';

/** Where a gift card's value came from. Each kind is booked apart. */
export const FUNDINGS = ['purchased', 'promotional', 'store_credit'] as const;
export type Funding = (typeof FUNDINGS)[number];

export type GiftMovementKind =
  /** Issued or loaded outside a checkout. */
  | 'gift_issued'
  | 'gift_sold'
  | 'gift_sale_refunded'
  | 'gift_imported'
  | 'gift_import_undone'
  | 'gift_redeemed'
  | 'gift_refunded'
  /** The only kind whose amount may be negative. */
  | 'gift_adjusted'
  | 'gift_cashed_out'
  | 'gift_expired'
  /** Breakage taken back, when the import of its cards is undone. */
  | 'gift_expiry_undone';

export type TenderMovementKind =
  | 'card_captured'
  /** A refund, or the reversal of a capture. */
  | 'card_refunded'
  /** A refund that failed after it had succeeded. */
  | 'card_refund_returned'
  /** The bank keeps money that the shopper is owed. */
  | 'card_reversal_refused'
  | 'offline_approved'
  | 'offline_collected'
  | 'offline_lost'
  /** Refunded or canceled before it was collected. */
  | 'offline_forgiven'
  | 'external_received'
  | 'external_refunded';

export type Movement =
  | { readonly kind: GiftMovementKind; readonly amount: number; readonly funding: Funding }
  | { readonly kind: TenderMovementKind; readonly amount: number };

export interface MoneyMovedData {
  /** Names this movement for good, such as `pay_…:captured`. The ledger posts each source once. */
  readonly source: string;
  readonly currency: string;
  readonly movements: readonly Movement[];
  /** What the processor's settlement row will carry: the payment's id, or the refund's. */
  readonly settlementReference?: string;
}

/** Gives one balanced entry in the store's ledger. */
export const MoneyMoved = defineMessage<MoneyMovedData>('MoneyMoved', 'reconcile');
