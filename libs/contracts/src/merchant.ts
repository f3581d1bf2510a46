import { defineMessage, defineQuery, defineTopic } from './channels';

export const ROLES = ['owner', 'support', 'till', 'viewer'] as const;
export type Role = (typeof ROLES)[number];

export const DEFAULT_BANK_ID = 'bnk_default';

export interface RiskLimits {
  readonly ticketLimit?: number;
  readonly velocityLimit?: number;
  readonly maxFraudScore?: number;
}

export interface OfflineLimits {
  readonly floorLimit: number;
  readonly totalLimit: number;
  readonly maxAgeSeconds: number;
  /** What one till may hold unplayed; `totalLimit` if absent. */
  readonly tillLimit?: number;
}

export type ProcessorChoice =
  | { readonly type: 'bank'; readonly bankId: string }
  | { readonly type: 'stripe'; readonly sealedSecretKey: string; readonly sealedWebhookSecret?: string };

/** The settings that decide a card payment. They travel with it, so that a later change does not affect it. */
export interface PaymentTerms {
  readonly processor: ProcessorChoice;
  readonly risk?: RiskLimits;
  readonly offline?: OfflineLimits;
}

export interface StoreProfile {
  readonly id: string;
  readonly name: string;
  readonly currency: string;
  readonly timeZone: string;
  readonly terms: PaymentTerms;
}

export interface Identity {
  /** Recorded as the actor of each change. */
  readonly keyId: string;
  readonly role: Role | 'admin';
  readonly store?: StoreProfile;
}

/** Keys and sessions are named by their keyed hash. `store` is the admin acting for the store with that id. */
export const Identify = defineQuery<{ by: 'key' | 'session' | 'store'; value: string }, Identity | null>(
  'merchant',
  'identify',
);

/** Cached identities are out of date. */
export const IdentitiesChanged = defineTopic<null>('identities-changed');

/** A store was opened or changed. The highest version is the current one. */
export const StoreChanged = defineMessage<{ store: StoreProfile; version: number }>('StoreChanged', 'reconcile');

export const WEBHOOK_TYPES = [
  'checkout.authorized',
  'checkout.completed',
  'checkout.failed',
  'checkout.canceled',
  'checkout.expired',
  'refund.succeeded',
  'refund.failed',
  'gift_card.issued',
  'gift_card.updated',
  'gift_card.expired',
  'transactions.updated',
  'break.opened',
  'break.closed',
  'offline_payment.rejected',
] as const;
export type WebhookType = (typeof WEBHOOK_TYPES)[number];

/** Something for the store's webhook endpoints. `key` names the occurrence for good, and gives the webhook its id. */
export const Notify = defineMessage<{ type: WebhookType; key: string; data: object }>('Notify', 'merchant');
