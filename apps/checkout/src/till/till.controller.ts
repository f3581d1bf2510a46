import {
  Amount,
  change,
  Currency,
  requireCurrency,
  requireToken,
  Route,
  Text,
  Time,
  type Call,
  type Change,
} from '@holdfast/http-api';
import { newId } from '@holdfast/ids';
import { existing } from '@holdfast/rules';
import { Keyring } from '@holdfast/secrets';
import { Controller } from '@nestjs/common';
import { Checkout, SaleLabels } from '../checkout/checkout.dto';
import { orderBasics } from '../checkout/order';
import { paymentReply } from '../checkout/replies';
import { outcomeOfAttempt } from '../checkout/requests.rules';
import { playBackSale } from './till.rules';

class OfflineSale extends SaleLabels {
  @Text({ max: 257, description: 'The Idempotency-Key of its online attempt, sent or not.' }) attemptKey!: string;
  @Amount() amount!: number;
  @Currency() currency!: string;
  @Text() token!: string;
  @Time() approvedAt!: string;
}

@Controller()
export class TillController {
  constructor(private readonly keyring: Keyring) {}

  @Route('POST', '/v1/offline/sales', {
    summary: 'Play back a sale that a till approved',
    description:
      "It adopts the online attempt's charge, or closes that attempt and then posts. The answer is the checkout that paid.",
    access: 'sell',
    body: OfflineSale,
    returns: Checkout,
    alsoAnswers: [202],
  })
  playBack(call: Call<OfflineSale>): Change {
    const { attemptKey, amount, currency, token } = call.body;
    // A till's clock may run ahead.
    const approvedAt = new Date(Math.min(Date.parse(call.body.approvedAt), Date.now())).toISOString();
    requireCurrency(call.store, currency);
    requireToken('token', token);
    const basics = orderBasics(this.keyring, call, attemptKey, call.body);
    const id = newId('chk');
    const sale = { ...basics, amount, capture: 'automatic', tenders: [{ type: 'card', token }], approvedAt } as const;
    return change({
      resourceId: id,
      command: playBackSale(id, sale),
      reply: (streams) => paymentReply(existing(outcomeOfAttempt(streams, basics.attemptHash)), 201),
    });
  }
}
