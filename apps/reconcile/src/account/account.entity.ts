import { StreamRow } from '@holdfast/event-store';
import { found, type Call } from '@holdfast/http-api';
import { Entity, type DataSource } from 'typeorm';
import type { AccountState } from './account.rules';

@Entity('accounts')
export class AccountRow extends StreamRow<AccountState> {}

/** The account that a route's path names. */
export async function accountOf(
  database: DataSource,
  { id, store }: Pick<Call, 'id' | 'store'>,
): Promise<AccountState> {
  return found(await database.manager.findOneBy(AccountRow, { id, storeId: store.id }), 'account').state;
}
