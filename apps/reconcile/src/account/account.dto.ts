import { Choice, Currency, Flag, Integer, Nested, Text, Time } from '@holdfast/http-api';
import type { AccountState } from './account.rules';

class NewAccountSource {
  @Choice(['statements', 'bank']) type!: 'statements' | 'bank';
  @Text({ optional: true, description: 'With bank: a card at the simulated bank. Linking one takes the admin key.' })
  cardId?: string;
}

export class CreateAccount {
  @Text() name!: string;
  @Currency() currency!: string;
  @Nested(() => NewAccountSource) source!: NewAccountSource;
  @Choice(['settlement'], { optional: true, description: 'Marks the bank account that payouts go to.' })
  role?: 'settlement';
}

export class UpdateAccount {
  @Text() name!: string;
}

export class RefreshAccount {
  @Flag({ optional: true, description: 'Agrees to the removals that the account shows as withheld.' })
  confirmRemovals?: boolean;
}

class AccountSource {
  @Choice(['statements', 'bank', 'processor']) type!: string;
  @Text({ optional: true }) cardId?: string;
  @Choice(['bank', 'stripe'], { optional: true }) processor?: string;
  @Text({ optional: true }) bankId?: string;
}

export class Account {
  @Text() id!: string;
  @Text() name!: string;
  @Currency() currency!: string;
  @Nested(() => AccountSource) source!: AccountSource;
  @Choice(['processor', 'settlement'], {
    optional: true,
    description: "processor: the store's own settlement account there.",
  })
  role?: string;
  @Choice(['ok', 'updating', 'failing', 'needs_confirmation']) status!: string;
  @Text({ optional: true, max: 2000, description: 'Why the last poll failed.' }) error?: string;
  @Integer({ description: 'Rows that the bank no longer lists, too many to remove without confirmRemovals.' })
  withheldRemovals!: number;
  @Text({ optional: true, description: "The account's number in its statements." }) bankAccount?: string;
  @Time({ optional: true, description: 'The start of the last poll that succeeded.' }) polledAt?: string;
  @Time({ optional: true, description: 'When its transactions last changed.' }) changedAt?: string;
  @Time() createdAt!: string;
  @Text({ optional: true }) createdBy?: string;
}

export function accountView(account: AccountState): Account {
  const { id, name, currency, role, error, withheld, bankAccount, polledAt, changedAt, createdAt, createdBy } = account;
  const [source, status] = [sourceView(account), statusOf(account)];
  return {
    id,
    name,
    currency,
    source,
    role,
    status,
    error,
    withheldRemovals: withheld,
    bankAccount,
    polledAt,
    changedAt,
    createdAt,
    createdBy,
  };
}

function sourceView({ source }: AccountState): AccountSource {
  if (source.type !== 'processor') return source;
  const { processor } = source;
  return {
    type: source.type,
    processor: processor.type,
    bankId: processor.type === 'bank' ? processor.bankId : undefined,
  };
}

function statusOf({ failures, withheld, poll, results }: AccountState): string {
  if (failures > 0) return 'failing';
  if (withheld > 0) return 'needs_confirmation';
  return poll || results.length > 0 ? 'updating' : 'ok';
}
