import { AUTHORIZATION_LIFE_MS, DEFAULT_BANK_ID } from '@holdfast/contracts';
import { defineAggregate, existing, invalidField, type Command } from '@holdfast/rules';

export const FAULT_MODES = ['normal', 'down', 'slow', 'flaky', 'drop_replies'] as const;

export interface Faults {
  readonly mode: (typeof FAULT_MODES)[number];
  readonly latencyMs: number;
  readonly failureRate: number;
  readonly refuseRefunds: boolean;
  readonly refuseReversals: boolean;
}

export interface BankTerms {
  readonly name: string;
  readonly feeBasisPoints: number;
  readonly authorizationSeconds: number;
}

export interface BankState extends BankTerms {
  readonly id: string;
  readonly faults: Faults;
  readonly createdAt: string;
}

export const NO_FAULTS: Faults = {
  mode: 'normal',
  latencyMs: 0,
  failureRate: 0,
  refuseRefunds: false,
  refuseReversals: false,
};

export const DEFAULT_TERMS: BankTerms = {
  name: 'Sandbox Bank',
  feeBasisPoints: 150,
  authorizationSeconds: AUTHORIZATION_LIFE_MS / 1000,
};

export const NO_SUCH_BANK = invalidField('bankId', 'names no bank');

type BankEvent = ({ type: 'BankOpened' } & BankTerms) | ({ type: 'BankFaultsSet' } & Faults);

export const Banks = defineAggregate<BankState, BankEvent>({
  name: 'bank',
  table: 'banks',
  evolve(bank, event, { streamId, time }) {
    if (event.type === 'BankOpened') {
      const { type, ...terms } = event;
      return { id: streamId, ...terms, faults: NO_FAULTS, createdAt: time };
    }
    const { type, ...faults } = event;
    return { ...existing(bank), faults };
  },
});

export function openBank(id: string, terms: BankTerms): Command {
  return {
    needs: [Banks.byId(id)],
    decide: (streams) => (streams.get(Banks, id) ? [] : [Banks.append(id, { type: 'BankOpened', ...terms })]),
  };
}

export const openDefaultBank = openBank(DEFAULT_BANK_ID, DEFAULT_TERMS);

export function setFaults(id: string, faults: Faults): Command {
  return {
    needs: [Banks.byId(id)],
    decide: (streams) =>
      streams.get(Banks, id) ? [Banks.append(id, { type: 'BankFaultsSet', ...faults })] : NO_SUCH_BANK,
  };
}

export type Fate = 'answered' | 'request_lost' | 'reply_lost';

/** What becomes of one request. `roll` is a random number from 0 to 1. A flaky bank loses requests and replies alike. */
export function fateOf({ mode, failureRate }: Faults, roll: number): Fate {
  if (mode === 'down') return 'request_lost';
  if (mode === 'drop_replies') return 'reply_lost';
  if (mode !== 'flaky' || roll >= failureRate) return 'answered';
  return roll < failureRate / 2 ? 'request_lost' : 'reply_lost';
}
