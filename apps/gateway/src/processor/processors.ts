import { DEFAULT_BANK_ID, type ProcessorChoice } from '@holdfast/contracts';
import { CallClient, Queries } from '@holdfast/messaging';
import { integerSetting } from '@holdfast/service-host';
import { Injectable } from '@nestjs/common';
import { Breakers } from '../breaker/breakers';
import { BankProcessor, type BankLine } from './bank.processor';
import type { Processor } from './processor';

/** Gives the adapter for a store's choice of processor, with a breaker watching it. */
@Injectable()
export class Processors {
  private readonly bankLine: BankLine;

  constructor(
    calls: CallClient,
    queries: Queries,
    private readonly breakers: Breakers,
  ) {
    this.bankLine = { calls, queries, patienceMs: integerSetting('HOLDFAST_BANK_TIMEOUT_MS', 2500) };
    this.of({ type: 'bank', bankId: DEFAULT_BANK_ID }, '');
  }

  of(choice: ProcessorChoice, storeId: string): Processor {
    if (choice.type !== 'bank') throw new Error(`no adapter for ${choice.type}`);
    const processor = new BankProcessor(this.bankLine, choice.bankId, storeId);
    this.breakers.watch(processor.breakerId, () => processor.ping());
    return processor;
  }

  isReachable(choice: ProcessorChoice, storeId: string): boolean {
    return this.breakers.admit(this.of(choice, storeId).breakerId) !== undefined;
  }
}
