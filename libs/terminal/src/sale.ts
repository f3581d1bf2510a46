import type { Schemas } from '@holdfast/client';
import { MAX_AMOUNT } from '@holdfast/money';
import type { OfflineRefusal } from '@holdfast/stand-in';

export interface Sale {
  /** In minor units. */
  readonly amount: number;
  readonly currency: string;
  /** The bank card's token. */
  readonly token?: string;
  /** They pay first. A sale with any is never approved offline. */
  readonly giftCards?: readonly { readonly code: string; readonly pin?: string }[];
  /** Your order number. With it, ringing a sale up again after a crash cannot charge twice. */
  readonly reference?: string;
  readonly shopperId?: string;
}

export type Outcome =
  | { readonly paid: true; readonly offline: false; readonly checkout: Schemas['Checkout'] }
  /** Approved by this till, and queued on disk under `key`. */
  | { readonly paid: true; readonly offline: true; readonly key: string }
  /** `reason` is there if Holdfast gave no answer, and the till would not approve the sale either. */
  | {
      readonly paid: false;
      readonly code: string;
      readonly detail: string;
      readonly reason?: OfflineRefusal['reason'] | 'needs_gift_cards';
    };

/** What the till keeps of a sale until Holdfast has the last word on it. Gift card codes are never kept. */
export interface StoredSale extends Omit<Sale, 'giftCards'> {
  /** The idempotency key of its online attempt. */
  readonly key: string;
  readonly location?: string;
  /** Without it the till never said yes, so the attempt is to be canceled. */
  readonly approvedAt?: string;
  /** Holdfast would not take it, so a person must look. */
  readonly rejection?: { readonly code: string; readonly detail: string };
}

export function checkText(field: string, value: unknown, max = 255): void {
  const isText = typeof value === 'string' && value !== '' && value.length <= max && !/[\0\p{Surrogate}]/u.test(value);
  if (value !== undefined && !isText)
    throw new TypeError(`${field} must be text of 1 to ${max} characters, without NUL`);
}

/** Offline, nobody else would notice bad input until the goods had left. */
export function checkSale({ amount, currency, token, giftCards = [], reference, shopperId }: Sale): void {
  if (!Number.isInteger(amount) || amount < 1 || amount > MAX_AMOUNT)
    throw new TypeError(`amount must be a whole number of minor units from 1 to ${MAX_AMOUNT}`);
  if (!/^[a-z]{3}$/i.test(currency)) throw new TypeError('currency must be an ISO 4217 code, such as USD');
  for (const [field, value] of Object.entries({ token, reference, shopperId })) checkText(field, value);
  if (token === undefined && giftCards.length === 0) throw new TypeError('a sale needs a token or giftCards');
  if (/^(?:[ -]*\d){13,19} *$/.test(token ?? '')) throw new TypeError('token must be a token, never a card number');
}
