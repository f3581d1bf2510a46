import type { Disagreement } from '@holdfast/audit';
import type { AuditCheckName, ServiceName } from '@holdfast/contracts';

/** One of the fact sets in a service's `audit/facts.ts`. */
export interface Side {
  readonly service: ServiceName;
  readonly set: string;
}

export interface Comparison {
  readonly check: AuditCheckName;
  readonly what: string;
  readonly prefix: string;
  /** The service that asked for the operation. */
  readonly left: Side;
  /** The service that carried it out, or booked it. */
  readonly right: Side;
}

type Pair = [noun: string, prefix: string, left: `${ServiceName}.${string}`, right: `${ServiceName}.${string}`];

function comparisons(check: AuditCheckName, ...pairs: Pair[]): Comparison[] {
  const sideOf = (name: string): Side => {
    const [service, set] = name.split('.') as [ServiceName, string];
    return { service, set };
  };
  return pairs.map(([noun, prefix, left, right]) => ({
    check,
    what: `${noun} on which two services disagree`,
    prefix,
    left: sideOf(left),
    right: sideOf(right),
  }));
}

export const COMPARISONS: readonly Comparison[] = [
  ...comparisons(
    'gift_liability_matches_ledger',
    ['gift cards', 'gc', 'gift-card.cardPostings', 'reconcile.giftCards'],
    ['imports', 'imp', 'gift-card.importPostings', 'reconcile.giftImports'],
    ['checkouts', 'chk', 'gift-card.checkoutPostings', 'reconcile.giftTenders'],
    ['refunds', 'ref', 'gift-card.refundPostings', 'reconcile.giftRefunds'],
  ),
  ...comparisons(
    'payments_match_ledger',
    ['payments', 'pay', 'gateway.postings', 'reconcile.payments'],
    ['checkouts', 'chk', 'checkout.externalPostings', 'reconcile.externalTenders'],
    ['refunds', 'ref', 'checkout.externalRefundPostings', 'reconcile.externalRefunds'],
  ),
  ...comparisons('bank_matches_gateway', ['payments', 'pay', 'gateway.charges', 'bank.charges']),
  ...comparisons(
    'tenders_match_services',
    ['checkouts', 'chk', 'checkout.giftTenders', 'gift-card.tenders'],
    ['checkouts', 'chk', 'checkout.cardTenders', 'gateway.tenders'],
    ['refunds', 'ref', 'checkout.giftRefunds', 'gift-card.refunds'],
    ['refunds', 'ref', 'checkout.cardRefunds', 'gateway.refunds'],
  ),
];

/** Holds are compared in the same pass as the money that was taken, but fail a check of their own. */
export function checkFailedBy({ check }: Comparison, { left, right }: Disagreement): AuditCheckName | undefined {
  if (right?.includes(' held=')) return 'no_orphaned_holds';
  // A hold lapses by its own clock, maybe before its owner has heard. That keeps nobody's money.
  return right === null && /^[^=]* held=\d+$/.test(left ?? '') ? undefined : check;
}
