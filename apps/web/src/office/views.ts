import type { ComponentType } from 'react';
import type { Session } from '../shell/session';
import { BankCard, BankCards } from './bank/bank-cards';
import { Banks } from './bank/banks';
import { Customer, Customers } from './bank/customers';
import { Account } from './books/account';
import { Accounts } from './books/accounts';
import { Break, Breaks } from './books/breaks';
import { Balances, LedgerEntries } from './books/ledger';
import { GiftCard } from './gift-cards/gift-card';
import { GiftCards } from './gift-cards/gift-cards';
import { Imports } from './gift-cards/imports';
import { Audit } from './operations/audit';
import { DeadLetters } from './operations/dead-letters';
import { Overview } from './overview/overview';
import { Checkout } from './sales/checkout';
import { Checkouts } from './sales/checkouts';
import { Payment } from './sales/payment';
import { OfflineQueue, Payments } from './sales/payments';
import { Refunds } from './sales/refunds';
import { Keys } from './settings/keys';
import { StoreSettings } from './settings/store-settings';
import { Stores } from './settings/stores';
import { Deliveries, Delivery } from './webhooks/deliveries';
import { Endpoint, Endpoints } from './webhooks/endpoints';

export interface View {
  readonly slug: string;
  readonly name: string;
  readonly Index: ComponentType;
  readonly Detail?: ComponentType<{ id: string }>;
  /** What the role must be allowed; `read` by default. */
  readonly needs?: Session['may'][number];
}

export interface ViewGroup {
  readonly name: string;
  readonly views: readonly View[];
}

/** At /office/STORE/SLUG. */
export const STORE_GROUPS: readonly ViewGroup[] = [
  {
    name: 'Sales',
    views: [
      { slug: '', name: 'Overview', Index: Overview },
      { slug: 'checkouts', name: 'Checkouts', Index: Checkouts, Detail: Checkout },
      { slug: 'refunds', name: 'Refunds', Index: Refunds },
      { slug: 'payments', name: 'Card payments', Index: Payments, Detail: Payment },
      { slug: 'offline', name: 'Offline queue', Index: OfflineQueue },
      { slug: 'gift-cards', name: 'Gift cards', Index: GiftCards, Detail: GiftCard },
      { slug: 'imports', name: 'Imports', Index: Imports, needs: 'books' },
    ],
  },
  {
    name: 'Books',
    views: [
      { slug: 'ledger', name: 'Ledger', Index: Balances, needs: 'books' },
      { slug: 'entries', name: 'Entries', Index: LedgerEntries, needs: 'books' },
      { slug: 'accounts', name: 'Transactions', Index: Accounts, Detail: Account, needs: 'books' },
      { slug: 'breaks', name: 'Breaks', Index: Breaks, Detail: Break, needs: 'books' },
    ],
  },
  {
    name: 'Set-up',
    views: [
      { slug: 'webhooks', name: 'Webhooks', Index: Endpoints, Detail: Endpoint, needs: 'books' },
      { slug: 'deliveries', name: 'Deliveries', Index: Deliveries, Detail: Delivery, needs: 'books' },
      { slug: 'keys', name: 'Keys', Index: Keys, needs: 'own' },
      { slug: 'settings', name: 'Settings', Index: StoreSettings },
    ],
  },
];

/** At /office/SLUG, for the admin. */
export const ADMIN_GROUP: ViewGroup = {
  name: 'Installation',
  views: [
    { slug: 'stores', name: 'Stores', Index: Stores },
    { slug: 'banks', name: 'Banks', Index: Banks },
    { slug: 'customers', name: 'Customers', Index: Customers, Detail: Customer },
    { slug: 'bank-cards', name: 'Bank cards', Index: BankCards, Detail: BankCard },
    { slug: 'audit', name: 'Audit', Index: Audit },
    { slug: 'dead-letters', name: 'Dead letters', Index: DeadLetters },
  ],
};

export const mayOpen = ({ may }: Session, { needs = 'read' }: View): boolean => may.includes(needs);
