import { chargeLimitsOf } from '@holdfast/contracts';
import { change, Route, type Call, type Change } from '@holdfast/http-api';
import { newId } from '@holdfast/ids';
import { existing } from '@holdfast/rules';
import { Keyring } from '@holdfast/secrets';
import { Controller } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { CancelAttempt, CaptureCheckout, Checkout, CreateCheckout } from './checkout.dto';
import { CheckoutRow } from './checkout.entity';
import { Checkouts } from './checkout.rules';
import { orderBasics, orderOf } from './order';
import { cancelReply, paymentReply } from './replies';
import { cancelAttempt, cancelCheckout, captureCheckout, outcomeOfAttempt, startCheckout } from './requests.rules';

const location = (id: string) => `/v1/checkouts/${id}`;
const ANSWERS = { access: 'sell', returns: Checkout, alsoAnswers: [202] } as const;

function withCodes(body: object, { codes }: { codes: string[] }): object {
  const issuedGiftCards = (body as Checkout).issuedGiftCards?.map((card, index) => ({ ...card, code: codes[index] }));
  return { ...body, issuedGiftCards };
}

@Controller()
export class CheckoutController {
  constructor(
    private readonly database: DataSource,
    private readonly keyring: Keyring,
  ) {}

  @Route('POST', '/v1/checkouts', {
    ...ANSWERS,
    summary: 'Take one order across gift cards and a card',
    description:
      'Test `paid`: a 202 is not a payment. A 402 holds `code` and `checkout`; it is final, and nothing was kept.',
    body: CreateCheckout,
    headers: { Prefer: 'wait=N: the seconds to wait before answering 202. 10 by default, and 60 at most.' },
  })
  create(call: Call<CreateCheckout>): Change {
    const id = newId('chk');
    const { order, codes } = orderOf(this.keyring, call);
    return change({
      resourceId: id,
      command: startCheckout(id, order),
      reply: (streams, id) =>
        paymentReply(existing(streams.get(Checkouts, id)), 201, (sealed) => this.keyring.open(sealed)),
      location,
      secrets: codes.length > 0 ? { codes } : undefined,
      reveal: withCodes,
    });
  }

  @Route('POST', '/v1/checkouts/:id/capture', {
    ...ANSWERS,
    summary: 'Take all or part of an authorized checkout, from its gift cards first',
    body: CaptureCheckout,
    status: 200,
  })
  capture({ id, body, store }: Call<CaptureCheckout>): Change {
    return change({
      resourceId: id,
      command: captureCheckout(id, body.amount, chargeLimitsOf(store.terms.processor, store.currency)),
      reply: (streams) => paymentReply(existing(streams.get(Checkouts, id)), 200),
      location,
    });
  }

  @Route('POST', '/v1/checkouts/:id/cancel', {
    ...ANSWERS,
    summary: 'Give every tender back',
    description: 'A checkout that is paid is refunded in full. After a manual capture has begun, it is too late.',
    status: 200,
  })
  cancel({ id, identity }: Call): Change {
    return change({
      resourceId: id,
      command: cancelCheckout(id, newId('ref'), identity.role === 'till'),
      reply: (streams) => cancelReply(existing(streams.get(Checkouts, id))),
      location,
    });
  }

  @Route('POST', '/v1/checkouts/cancellations', {
    ...ANSWERS,
    summary: 'Undo or forestall the checkout made with a key, for a caller that never saw the answer',
    description: 'If no checkout has used the key, the answer is an empty canceled one, and the key can never pay.',
    body: CancelAttempt,
    status: 200,
  })
  async cancelAttempt(call: Call<CancelAttempt>): Promise<Change> {
    const basics = orderBasics(this.keyring, call, call.body.idempotencyKey);
    const { attemptHash } = basics;
    const id = newId('chk');
    // Only for waiting and for the timeline: the rule looks again.
    const known = await this.database.manager.findOne(CheckoutRow, { where: { attemptHash }, select: { id: true } });
    const tombstone = { ...basics, amount: 0, capture: 'automatic', tenders: [] } as const;
    return change({
      resourceId: known?.id ?? id,
      command: cancelAttempt(id, newId('ref'), tombstone, call.identity.role === 'till'),
      reply: (streams) => cancelReply(existing(outcomeOfAttempt(streams, attemptHash))),
      location: known ? location : undefined,
    });
  }
}
