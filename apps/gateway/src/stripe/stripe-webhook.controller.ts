import { Authenticator, Flag, found, isStorableText, Problem, Route, type Call } from '@holdfast/http-api';
import { Keyring } from '@holdfast/secrets';
import { Controller } from '@nestjs/common';
import type Stripe from 'stripe';
import { inquireNow } from '../payment/commands.rules';
import { Hints } from '../payment/hints';
import { recheckRefund } from '../refund/refund.rules';
import { PAYMENT_TAG, REFUND_TAG } from './payment-intents';

class StripeEventReceipt {
  @Flag() received!: boolean;
}

@Controller()
export class StripeWebhookController {
  constructor(
    private readonly authenticator: Authenticator,
    private readonly keyring: Keyring,
    private readonly hints: Hints,
  ) {}

  @Route('POST', '/v1/stripe/webhooks/:id', {
    summary: "Receive Stripe's events for a store",
    description: 'An event only makes the gateway ask Stripe, so events may repeat and come in any order.',
    access: 'public',
    isKeyless: true,
    body: 'bytes',
    headers: { 'Stripe-Signature': "Checked with the store's webhook secret." },
    returns: StripeEventReceipt,
  })
  async receive(call: Call<Buffer>): Promise<StripeEventReceipt> {
    const { object } = (await this.verified(call)).data;
    const tags = ('metadata' in object ? object.metadata : undefined) ?? {};
    const [paymentId, refundId] = [tags[PAYMENT_TAG], tags[REFUND_TAG]];
    if (isStorableText(paymentId)) {
      const command = isStorableText(refundId) ? recheckRefund(refundId) : inquireNow(paymentId);
      await this.hints.follow(paymentId, command, { ...call.origin(paymentId), storeId: call.id });
    }
    return { received: true };
  }

  private async verified({ id, body, headers }: Call<Buffer>): Promise<Stripe.Event> {
    const processor = (await this.authenticator.storeOf(id))?.terms.processor;
    const sealed = found(processor?.type === 'stripe' ? processor.sealedWebhookSecret : null, 'Stripe webhook');
    const secret = this.keyring.open(sealed);
    const { default: Client } = await import('stripe');
    try {
      return Client.webhooks.constructEvent(body, String(headers['stripe-signature']), secret);
    } catch {
      throw Problem.invalid(
        'Stripe-Signature',
        "must be a recent signature of this event under the store's webhook secret",
      );
    }
  }
}
