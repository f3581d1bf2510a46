import { BankExists, DEFAULT_BANK_ID } from '@holdfast/contracts';
import { Runner, systemOrigin } from '@holdfast/event-store';
import {
  change,
  created,
  found,
  given,
  paged,
  PageOf,
  PageQuery,
  Route,
  type Call,
  type Change,
  type Page,
} from '@holdfast/http-api';
import { newId } from '@holdfast/ids';
import { OnQuery } from '@holdfast/messaging';
import { existing } from '@holdfast/rules';
import { Controller, type OnModuleInit } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { sandboxChange } from '../sandbox-change';
import { Bank, CreateBank, faultsOf, FaultsOfBank, OneBankQuery, SetBankFaults } from './bank.dto';
import { BankRow } from './bank.entity';
import { Banks, DEFAULT_TERMS, openBank, openDefaultBank, setFaults } from './bank.rules';

@Controller()
export class BankController implements OnModuleInit {
  constructor(
    private readonly database: DataSource,
    private readonly runner: Runner,
  ) {}

  async onModuleInit(): Promise<void> {
    await this.runner.run(openDefaultBank, systemOrigin('start', DEFAULT_BANK_ID));
  }

  @Route('POST', '/v1/bank/banks', {
    summary: 'Open a simulated bank',
    access: 'admin',
    body: CreateBank,
    returns: Bank,
  })
  create({ body }: Call<CreateBank>): Change {
    const id = newId('bnk');
    return change({
      resourceId: id,
      command: openBank(id, { ...DEFAULT_TERMS, ...given(body) }),
      reply: (streams, id) => created(existing(streams.get(Banks, id))),
      location: (id) => `/v1/bank/banks/${id}`,
    });
  }

  @Route('GET', '/v1/bank/banks', {
    summary: 'List simulated banks',
    access: 'admin',
    query: PageQuery,
    returns: PageOf(Bank),
  })
  list({ query }: Call<undefined, PageQuery>): Promise<Page<Bank>> {
    return paged(this.database.createQueryBuilder(BankRow, 'bank'), query, ({ state }) => state);
  }

  @Route('GET', '/v1/bank/banks/:id', { summary: 'Get a simulated bank', access: 'admin', returns: Bank })
  get({ id }: Call): Promise<Bank> {
    return this.bank(id);
  }

  @Route('PUT', '/v1/sandbox/bank', {
    summary: 'Make a bank fail, or work again',
    description: 'It replaces all earlier faults of that bank, so mode normal alone heals it.',
    access: 'admin',
    body: SetBankFaults,
    returns: FaultsOfBank,
  })
  setFaults(call: Call<SetBankFaults>): Promise<FaultsOfBank> {
    const { bankId = DEFAULT_BANK_ID } = call.body;
    const faults = faultsOf(call.body);
    return sandboxChange(this.runner, setFaults(bankId, faults), call.origin(bankId), () => ({ bankId, ...faults }));
  }

  @Route('GET', '/v1/sandbox/bank', {
    summary: "Get a bank's faults",
    access: 'admin',
    query: OneBankQuery,
    returns: FaultsOfBank,
  })
  async getFaults({ query: { bankId = DEFAULT_BANK_ID } }: Call<undefined, OneBankQuery>): Promise<FaultsOfBank> {
    return { bankId, ...(await this.bank(bankId)).faults };
  }

  @OnQuery(BankExists)
  exists({ bankId }: { bankId: string }): Promise<boolean> {
    return this.database.manager.existsBy(BankRow, { id: bankId });
  }

  private async bank(id: string): Promise<Bank> {
    return found(await this.database.manager.findOneBy(BankRow, { id }), 'bank').state;
  }
}
