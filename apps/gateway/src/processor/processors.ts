import { DEFAULT_BANK_ID, type ProcessorChoice } from '@holdfast/contracts';
import { Authenticator } from '@holdfast/http-api';
import { CallClient, Queries } from '@holdfast/messaging';
import { Keyring } from '@holdfast/secrets';
import { integerSetting } from '@holdfast/service-host';
import { Injectable } from '@nestjs/common';
import { Breakers } from '../breaker/breakers';
import { StripeClients } from '../stripe/stripe-clients';
import { StripeProcessor, type StripeLine } from '../stripe/stripe.processor';
import { urlSetting } from '../url-setting';
import { BankProcessor, type BankLine } from './bank.processor';
import type { Processor } from './processor';

/** Gives the adapter for a store's choice of processor, with a breaker watching it. */
@Injectable()
export class Processors {
  private readonly bankLine: BankLine;
  private readonly stripeLine: StripeLine;

  constructor(
    calls: CallClient,
    queries: Queries,
    keyring: Keyring,
    authenticator: Authenticator,
    private readonly breakers: Breakers,
  ) {
    this.bankLine = { calls, queries, patienceMs: integerSetting('HOLDFAST_BANK_TIMEOUT_MS', 2500) };
    this.stripeLine = {
      clients: new StripeClients(
        keyring,
        integerSetting('HOLDFAST_STRIPE_TIMEOUT_MS', 20_000),
        urlSetting('HOLDFAST_STRIPE_URL'),
      ),
      seal: (secret) => keyring.seal(secret),
      async currentKeyOf(storeId) {
        const choice = (await authenticator.storeOf(storeId))?.terms.processor;
        return choice?.type === 'stripe' ? choice.sealedSecretKey : undefined;
      },
    };
    this.of({ type: 'bank', bankId: DEFAULT_BANK_ID }, '');
  }

  of(choice: ProcessorChoice, storeId: string): Processor {
    const processor =
      choice.type === 'bank'
        ? new BankProcessor(this.bankLine, choice.bankId, storeId)
        : new StripeProcessor(this.stripeLine, choice.sealedSecretKey, storeId);
    this.breakers.watch(processor.breakerId, () => processor.ping());
    return processor;
  }

  isReachable(choice: ProcessorChoice, storeId: string): boolean {
    return this.breakers.admit(this.of(choice, storeId).breakerId) !== undefined;
  }
}
