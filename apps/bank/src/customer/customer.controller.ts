import { DEFAULT_BANK_ID } from '@holdfast/contracts';
import {
  change,
  created,
  found,
  given,
  paged,
  PageOf,
  Route,
  type Call,
  type Change,
  type Page,
} from '@holdfast/http-api';
import { newId } from '@holdfast/ids';
import { existing } from '@holdfast/rules';
import { Controller } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { BankCustomer, BankCustomerQuery, CreateBankCustomer } from './customer.dto';
import { CustomerRow } from './customer.entity';
import { addCustomer, Customers } from './customer.rules';

@Controller()
export class CustomerController {
  constructor(private readonly database: DataSource) {}

  @Route('POST', '/v1/bank/customers', {
    summary: 'Add a customer to a simulated bank',
    access: 'admin',
    body: CreateBankCustomer,
    returns: BankCustomer,
  })
  create({ body: { name, bankId = DEFAULT_BANK_ID } }: Call<CreateBankCustomer>): Change {
    const id = newId('cus');
    return change({
      resourceId: id,
      command: addCustomer(id, bankId, name),
      reply: (streams, id) => created(existing(streams.get(Customers, id))),
      location: (id) => `/v1/bank/customers/${id}`,
    });
  }

  @Route('GET', '/v1/bank/customers', {
    summary: "List the banks' customers",
    access: 'admin',
    query: BankCustomerQuery,
    returns: PageOf(BankCustomer),
  })
  list({ query }: Call<undefined, BankCustomerQuery>): Promise<Page<BankCustomer>> {
    const { bankId, name } = query;
    const select = this.database.createQueryBuilder(CustomerRow, 'customer').where(given({ bankId }));
    if (name) select.andWhere('strpos(lower(customer.name), lower(:name)) > 0', { name });
    return paged(select, query, ({ state }) => state);
  }

  @Route('GET', '/v1/bank/customers/:id', { summary: "Get a bank's customer", access: 'admin', returns: BankCustomer })
  async get({ id }: Call): Promise<BankCustomer> {
    return found(await this.database.manager.findOneBy(CustomerRow, { id }), 'customer').state;
  }
}
