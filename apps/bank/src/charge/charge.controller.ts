import { Runner } from '@holdfast/event-store';
import { found, given, paged, PageOf, Route, type Call, type Page } from '@holdfast/http-api';
import { existing } from '@holdfast/rules';
import { Controller } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { sandboxChange } from '../sandbox-change';
import { AnswerChallenge, BankCharge, BankChargeQuery, chargeView } from './charge.dto';
import { ChargeRow } from './charge.entity';
import { Charges } from './charge.rules';
import { answerChallenge } from './operation.rules';

@Controller()
export class ChargeController {
  constructor(
    private readonly database: DataSource,
    private readonly runner: Runner,
  ) {}

  @Route('GET', '/v1/bank/charges', {
    summary: 'List payments as the banks saw them',
    access: 'admin',
    query: BankChargeQuery,
    returns: PageOf(BankCharge),
  })
  list({ query }: Call<undefined, BankChargeQuery>): Promise<Page<BankCharge>> {
    const select = this.database.createQueryBuilder(ChargeRow, 'charge').where(given({ status: query.status }));
    return paged(select, query, ({ id, state }) => chargeView(id, state));
  }

  @Route('GET', '/v1/bank/charges/:id', {
    summary: 'Get a payment as its bank saw it',
    access: 'admin',
    returns: BankCharge,
  })
  async get({ id }: Call): Promise<BankCharge> {
    return chargeView(id, found(await this.database.manager.findOneBy(ChargeRow, { id }), 'charge').state);
  }

  @Route('POST', '/v1/sandbox/challenges/:paymentId', {
    summary: "Answer a payment's 3-D Secure step as the card's holder",
    access: 'admin',
    body: AnswerChallenge,
    returns: BankCharge,
  })
  async answer(call: Call<AnswerChallenge>): Promise<BankCharge> {
    const id = existing(call.params.paymentId);
    const row = await this.database.manager.findOneBy(ChargeRow, { id });
    // The answer joins the timeline of the checkout that asked.
    const origin = {
      ...call.origin(found(row?.state.challenge, 'challenge').correlationId),
      storeId: row?.storeId ?? null,
    };
    return sandboxChange(this.runner, answerChallenge(id, call.body.outcome === 'pass'), origin, (streams) =>
      chargeView(id, existing(streams.get(Charges, id))),
    );
  }
}
