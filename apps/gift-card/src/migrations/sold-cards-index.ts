import { sqlMigration } from '@holdfast/event-store';

export const SoldCardsIndex = sqlMigration(
  'SoldCardsIndex1800000000100',
  `CREATE INDEX ON gift_cards ((state ->> 'checkoutId') COLLATE "C") WHERE state ->> 'checkoutId' IS NOT NULL`,
);
