import { defineAggregate, type Command } from '@holdfast/rules';
import { Banks, NO_SUCH_BANK } from '../bank/bank.rules';

export interface CustomerState {
  readonly id: string;
  readonly bankId: string;
  readonly name: string;
  readonly createdAt: string;
}

export const Customers = defineAggregate<CustomerState, { type: 'CustomerJoined'; bankId: string; name: string }>({
  name: 'customer',
  table: 'customers',
  evolve: (_none, { bankId, name }, { streamId, time }) => ({ id: streamId, bankId, name, createdAt: time }),
  columns: ({ bankId, name }) => ({ bank_id: bankId, name }),
});

export function addCustomer(id: string, bankId: string, name: string): Command {
  return {
    needs: [Customers.fresh(id), Banks.byId(bankId)],
    decide: (streams) =>
      streams.get(Banks, bankId) ? [Customers.append(id, { type: 'CustomerJoined', bankId, name })] : NO_SUCH_BANK,
  };
}
