import { Runner, systemOrigin, type JobRun } from '@holdfast/event-store';
import { found, given, paged, PageOf, Route, type Call, type Page } from '@holdfast/http-api';
import { OnJob } from '@holdfast/messaging';
import { existing, type Command } from '@holdfast/rules';
import { Controller } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { sandboxChange } from '../sandbox-change';
import {
  BankPayout,
  BankSettlementAccount,
  CreateBankPayout,
  SettlementAccountQuery,
  settlementView,
} from './settlement.dto';
import { SettlementRow } from './settlement.entity';
import { DailyPayout, payOut, scheduleDailyPayout, settlementIdOf, Settlements } from './settlement.rules';

@Controller()
export class SettlementController {
  constructor(
    private readonly database: DataSource,
    private readonly runner: Runner,
  ) {}

  @Route('GET', '/v1/bank/settlement-accounts', {
    summary: 'List what the banks owe each store',
    access: 'admin',
    query: SettlementAccountQuery,
    returns: PageOf(BankSettlementAccount),
  })
  list({ query }: Call<undefined, SettlementAccountQuery>): Promise<Page<BankSettlementAccount>> {
    const select = this.database.createQueryBuilder(SettlementRow, 'account').where(given({ storeId: query.storeId }));
    return paged(select, query, settlementView);
  }

  @Route('GET', '/v1/bank/settlement-accounts/:id', {
    summary: 'Get a settlement account',
    access: 'admin',
    returns: BankSettlementAccount,
  })
  async get({ id }: Call): Promise<BankSettlementAccount> {
    return settlementView(found(await this.database.manager.findOneBy(SettlementRow, { id }), 'settlement account'));
  }

  @Route('POST', '/v1/sandbox/payouts', {
    summary: 'Pay a store out now, and not at midnight UTC',
    access: 'admin',
    body: CreateBankPayout,
    status: 201,
    returns: BankPayout,
  })
  async payOutNow(call: Call<CreateBankPayout>): Promise<BankPayout> {
    const { storeId, bankId } = call.body;
    const where = bankId ? { id: settlementIdOf({ bankId, merchantId: storeId }) } : { storeId };
    const row = await this.database.manager.findOne(SettlementRow, { where, order: { createdAt: 'DESC' } });
    const { id, currency } = found(row, "settlement account: it opens with the store's first capture").state;
    return sandboxChange(this.runner, payOut(id), call.origin(id), (streams) => ({
      ...existing(streams.get(Settlements, id)?.lastPayout),
      currency,
    }));
  }

  /** The job has the origin of the account's first payment, on whose timeline no payout belongs. */
  @OnJob(DailyPayout)
  async payOutDaily(_payload: null, { key }: JobRun): Promise<Command> {
    await this.runner.run(payOut(key), systemOrigin(DailyPayout.kind, key));
    return { decide: (_streams, nowMs) => [scheduleDailyPayout(key, nowMs)] };
  }
}
