import type { AuthorizePayment } from '@holdfast/contracts';
import type { Command } from '@holdfast/rules';
import { Keyring } from '@holdfast/secrets';
import { Injectable } from '@nestjs/common';
import { fingerprintOf } from '../offline/fingerprint';
import { Processors } from '../processor/processors';
import { requestPayment } from './opening.rules';

/** How long after it was asked for a payment may still reach the bank. */
const SHOPPER_WAITS_MS = 2 * 60_000;

type Asked = Omit<NonNullable<typeof AuthorizePayment.data>, 'checkoutId'> & { checkoutId?: string };

/** Adds to a request for a payment what pure rules cannot get: the breaker's state, and hashes. */
@Injectable()
export class Intake {
  constructor(
    private readonly processors: Processors,
    private readonly keyring: Keyring,
  ) {}

  commandFor(asked: Asked, storeId: string, askedAtMs: number): Command {
    const { paymentId: id, checkoutId, amount, currency, token, capture, reference, shopperId, approvedByTill } = asked;
    const { processor, risk, offline } = asked.terms;
    const deadline = new Date(askedAtMs + SHOPPER_WAITS_MS).toISOString();
    const claim = checkoutId || reference === undefined ? undefined : `${storeId} ${reference}`;
    const payer = shopperId === undefined ? `card ${token}` : `shopper ${shopperId}`;
    return requestPayment({
      id,
      storeId,
      order: { checkoutId, amount, currency, token, capture, processor, deadline, reference, claim },
      isReachable: this.processors.isReachable(processor, storeId),
      standIn: offline && asked.mayStandIn ? { limits: offline, fingerprint: fingerprintOf(token) } : undefined,
      risk: risk && { limits: risk, shopperId, payerHash: this.keyring.hash('payer', `${storeId} ${payer}`) },
      approvedByTill: approvedByTill && { ...approvedByTill, maxAgeSeconds: offline?.maxAgeSeconds },
    });
  }
}
