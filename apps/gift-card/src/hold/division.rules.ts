import { shortfallOf, type ChargeLimits, type GiftFailureCode } from '@holdfast/contracts';
import { fillInOrder, sumOf } from '@holdfast/money';

export interface GiftFailure {
  readonly code: GiftFailureCode;
  readonly detail: string;
  readonly tender?: number;
  readonly retryAfterSeconds?: number;
}

/** How much each gift card gives of `amount`: exactly what was asked of it, or else what it has, in order. */
export function divide(
  amount: number,
  offers: readonly { available: number; exactly?: number }[],
  bankCard?: { base: number } & ChargeLimits,
): number[] | GiftFailure {
  const short = offers.findIndex(({ available, exactly = 0 }) => exactly > available);
  if (short >= 0) return { code: 'insufficient_funds', detail: 'The gift card has less than that.', tender: short };
  const open = amount - sumOf(offers.map(({ exactly = 0 }) => exactly));
  if (open < 0) return { code: 'insufficient_tender', detail: 'The gift card amounts come to more than is owed.' };

  const capacities = offers.map(({ available, exactly }) => (exactly === undefined ? available : 0));
  let given = Math.min(open, sumOf(capacities));
  if (!bankCard && given < open)
    return { code: 'insufficient_tender', detail: 'The gift cards do not cover the total.' };
  if (bankCard) {
    const charge = bankCard.base + open - given;
    given -= shortfallOf(charge, bankCard);
    if (given < 0)
      return {
        code: 'amount_too_small',
        detail: `The card would pay ${charge}, which is less than its processor takes.`,
      };
  }
  return fillInOrder(given, capacities).map((share, index) => offers[index]!.exactly ?? share);
}
