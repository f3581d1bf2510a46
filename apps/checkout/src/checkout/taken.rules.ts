import { refuse, type Refusal } from '@holdfast/rules';

/** The refusal for a cart, a reference or an attempt that belongs to a checkout already. */
export function takenBy(noun: string, checkoutId: string, isPaid: boolean): Refusal {
  return isPaid
    ? refuse('conflict', 'already_paid', `This ${noun} was paid by ${checkoutId}.`, { checkoutId })
    : refuse('conflict', 'checkout_in_progress', `This ${noun} is being paid by ${checkoutId}.`, { checkoutId });
}
