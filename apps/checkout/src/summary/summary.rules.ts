import { sumOf } from '@holdfast/money';
import type { Projection } from '@holdfast/rules';
import type { CheckoutEvent, CheckoutState } from '../checkout/checkout.rules';

/** Counts each checkout once, at its first answer, and its volume when it is taken. */
export const OUTCOMES_BY_MINUTE: Projection<CheckoutState, CheckoutEvent> = {
  table: 'outcomes_by_minute',
  key: ['store_id', 'minute'],
  sums: ['approved', 'declined', 'volume', 'duration_ms'],
  rows({ type }, { tenders, captureBefore, createdAt }, { storeId, time }) {
    const isTaken = type === 'CheckoutCompleted';
    const approved = Number(type === 'CheckoutAuthorized' || (isTaken && !captureBefore));
    const declined = Number(type === 'CheckoutFailed' && !captureBefore);
    if (!isTaken && approved + declined === 0) return [];
    return [
      {
        store_id: storeId,
        minute: `${time.slice(0, 16)}Z`,
        approved,
        declined,
        volume: isTaken ? sumOf(tenders.map(({ amount, captured }) => captured ?? amount)) : 0,
        duration_ms: (approved + declined) * (Date.parse(time) - Date.parse(createdAt)),
      },
    ];
  },
};
