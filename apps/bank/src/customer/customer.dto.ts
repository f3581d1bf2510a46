import { PageQuery, Text, Time } from '@holdfast/http-api';

export class CreateBankCustomer {
  @Text({ max: 200 }) name!: string;
  @Text({ max: 64, optional: true, description: 'The default bank if absent.' }) bankId?: string;
}

export class BankCustomerQuery extends PageQuery {
  @Text({ max: 64, optional: true }) bankId?: string;
  @Text({ max: 200, optional: true, description: 'Any part of the name, in any letter case.' }) name?: string;
}

export class BankCustomer {
  @Text() id!: string;
  @Text() bankId!: string;
  @Text() name!: string;
  @Time() createdAt!: string;
}
