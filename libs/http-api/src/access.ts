import type { Role } from '@holdfast/contracts';

/** The roles that may do each kind of thing for their store. The admin may do all of them, for the store that it names. */
export const STORE_ACCESS = {
  /** Look up sales and gift cards. */
  read: ['owner', 'support', 'till', 'viewer'],
  /** Read ledgers, reports, accounts and webhook logs. */
  books: ['owner', 'support', 'viewer'],
  sell: ['owner', 'support', 'till'],
  /** Refund, manage gift cards, import statements and resolve breaks. */
  manage: ['owner', 'support'],
  /** Change keys, webhook endpoints and accounts. */
  own: ['owner'],
} as const satisfies Record<string, readonly Role[]>;

export type StoreAccess = keyof typeof STORE_ACCESS;

/** `any` is any valid key, with or without a store. */
export type Access = StoreAccess | 'admin' | 'any' | 'public';
