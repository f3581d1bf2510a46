import type { Failure } from '../processor/operation.rules';

export const RISK_CHECKS = ['ticket_limit', 'velocity', 'fraud_score'] as const;
export type RiskCheck = (typeof RISK_CHECKS)[number];

/** What the checks look at, and what an HTTP scorer is sent. */
export interface RiskSubject {
  readonly paymentId: string;
  readonly storeId: string;
  readonly amount: number;
  readonly currency: string;
  readonly shopperId?: string;
  /** Stands for the shopper, or else the card, within the store. */
  readonly payerHash: string;
  /** By that payer, in the last minute. */
  readonly earlierPayments: number;
}

export interface RiskVerdict {
  readonly failure?: Failure;
  readonly fraudScore?: number;
}

export function riskDeclined(riskCheck: RiskCheck, why: string): RiskVerdict {
  return { failure: { code: 'risk_declined', riskCheck, detail: `The ${riskCheck} check refused: ${why}.` } };
}

export function checkTicket({ amount }: RiskSubject, limit = Infinity): RiskVerdict {
  return amount > limit ? riskDeclined('ticket_limit', `the amount is over the store's limit of ${limit}`) : {};
}

export function checkVelocity({ earlierPayments }: RiskSubject, limit = Infinity): RiskVerdict {
  return earlierPayments >= limit ? riskDeclined('velocity', `the store allows ${limit} payments a minute`) : {};
}

export function checkScore(fraudScore: number, limit: number): RiskVerdict {
  return fraudScore > limit
    ? riskDeclined('fraud_score', `the score of ${fraudScore} is over ${limit}`)
    : { fraudScore };
}

/** From 0 to 100. docs/payments.md lists these rules. */
export function builtInScore({ amount, shopperId, earlierPayments }: RiskSubject): number {
  const size = amount >= 200_000 ? 40 : amount >= 50_000 ? 20 : 0;
  const haste = Math.min(40, 10 * earlierPayments);
  const roundness = amount % 10_000 === 0 ? 10 : 0;
  const anonymity = shopperId === undefined ? 10 : 0;
  return size + haste + roundness + anonymity;
}
