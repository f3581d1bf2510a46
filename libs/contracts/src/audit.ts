import { defineQuery, defineTopic, type ServiceName } from './channels';

/** Each check of the audit, with what it says when it passes. */
export const AUDIT_CHECKS = {
  entries_sum_to_zero: "Every entry balances, in the stores' ledgers and in the bank's.",
  balances_match_entries: "Every ledger balance is the sum of its account's entries.",
  gift_counters_match_events: "Every gift card's counters are what its events add up to.",
  gift_liability_matches_ledger: 'Every movement of gift card value is in the ledger, and no other.',
  payments_match_ledger: 'Every card payment and external tender is in the ledger, and no other.',
  bank_matches_gateway: 'The bank took, and holds, what the gateway recorded.',
  tenders_sum_to_totals: "Every paid checkout's tenders sum to its total, and no refund exceeds them.",
  tenders_match_services: 'The gift cards and the gateway took and gave back what each checkout says.',
  no_orphaned_holds: 'Every hold belongs to a checkout that still needs it.',
  no_overdue_work: 'Nothing has waited too long for the system.',
  no_dead_letters: 'No message or job is parked.',
} as const;
export type AuditCheckName = keyof typeof AUDIT_CHECKS;

/** What a check found wrong. */
export interface Finding {
  readonly check: AuditCheckName;
  /** What there are `count` of, such as "entries that do not balance". */
  readonly what: string;
  readonly count: number;
  readonly examples: readonly string[];
}

/**
 * What one service knows of one operation, as text that another service's fact about it must equal. The key is the
 * operation's id without its prefix, which a checkout shares with its payment and its hold. Null is the same as no fact.
 */
export type Fact = readonly [key: string, value: string | null];

export interface VersionedFact {
  readonly key: string;
  readonly value: string | null;
  readonly version: number;
  /** Provably in flight: work on it is recorded as under way, or a message about it has not been confirmed. */
  readonly isBusy: boolean;
}

/** Sent each second while a service checks itself, so that a long check can be told from a dead service. */
export const AuditProgress = defineTopic<{ ticket: string }>('audit-progress');

export const auditOf = (service: ServiceName) => ({
  selfCheck: defineQuery<{ ticket: string }, Finding[]>(service, 'self-check'),
  /** In the order of their keys, from `first` to `last`. */
  facts: defineQuery<{ set: string; first: string; last: string; limit: number }, Fact[]>(service, 'facts'),
  /** One for each key. `peer` is the service that they will be compared with. */
  versionedFacts: defineQuery<{ set: string; keys: readonly string[]; peer: ServiceName }, VersionedFact[]>(
    service,
    'versioned-facts',
  ),
});
