import { Choice, Field, Flag, Integer, Nested, Text, Time, type FieldOptions } from '@holdfast/http-api';
import { DEFAULT_TERMS, FAULT_MODES, type Faults } from './bank.rules';

export const MAX_LATENCY_MS = 120_000;

function Share(options?: FieldOptions): PropertyDecorator {
  const isValid = (value: unknown) => typeof value === 'number' && value >= 0 && value <= 1;
  return Field({ schema: { type: Number, minimum: 0, maximum: 1 }, mustBe: 'a number from 0 to 1', isValid }, options);
}

export class CreateBank {
  @Text({ max: 200 }) name!: string;
  @Integer({ max: 10_000, optional: true, description: 'Its fee on captures, taken at each payout; 150 by default.' })
  feeBasisPoints?: number;
  @Integer({
    min: 1,
    max: DEFAULT_TERMS.authorizationSeconds,
    optional: true,
    description: 'How long it keeps an uncaptured hold; seven days by default.',
  })
  authorizationSeconds?: number;
}

export class SetBankFaults {
  @Choice(FAULT_MODES) mode!: Faults['mode'];
  @Text({ max: 64, optional: true, description: 'The default bank if absent.' }) bankId?: string;
  @Integer({ max: MAX_LATENCY_MS, optional: true, description: 'A wait before each request; 3000 if slow, else 0.' })
  latencyMs?: number;
  @Share({ optional: true, description: 'The share of requests that a flaky bank fails; 0.5 by default.' })
  failureRate?: number;
  @Flag({ optional: true }) refuseRefunds?: boolean;
  @Flag({ optional: true, description: 'Refuse to give a capture back. Holds are still freed.' })
  refuseReversals?: boolean;
}

export class BankFaults {
  @Choice(FAULT_MODES) mode!: Faults['mode'];
  @Integer() latencyMs!: number;
  @Share() failureRate!: number;
  @Flag() refuseRefunds!: boolean;
  @Flag() refuseReversals!: boolean;
}

export class FaultsOfBank extends BankFaults {
  @Text() bankId!: string;
}

export class OneBankQuery {
  @Text({ max: 64, optional: true }) bankId?: string;
}

export class Bank {
  @Text() id!: string;
  @Text() name!: string;
  @Integer() feeBasisPoints!: number;
  @Integer() authorizationSeconds!: number;
  @Nested(() => BankFaults) faults!: BankFaults;
  @Time() createdAt!: string;
}

export function faultsOf({ mode, latencyMs, failureRate, refuseRefunds, refuseReversals }: SetBankFaults): Faults {
  return {
    mode,
    latencyMs: latencyMs ?? (mode === 'slow' ? 3000 : 0),
    failureRate: mode === 'flaky' ? (failureRate ?? 0.5) : 0,
    refuseRefunds: refuseRefunds ?? false,
    refuseReversals: refuseReversals ?? false,
  };
}
