import type { Column } from './table';
import { KeyName, Money, Status, When } from './values';

export const STATUS: Column<{ status: string }> = { name: 'Status', cell: ({ status }) => <Status of={status} /> };

export const AMOUNT: Column<{ amount: number; currency?: string }> = {
  name: 'Amount',
  isEnd: true,
  cell: ({ amount, currency }) => <Money amount={amount} currency={currency} />,
};

export const CREATED: Column<{ createdAt: string }> = {
  name: 'Date',
  isExtra: true,
  cell: ({ createdAt }) => <When time={createdAt} />,
};

export const CREATED_BY: Column<{ createdBy?: string | null }> = {
  name: 'By',
  isExtra: true,
  cell: ({ createdBy }) => <KeyName id={createdBy} />,
};
