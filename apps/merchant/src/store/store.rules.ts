import {
  StoreChanged,
  type OfflineLimits,
  type ProcessorChoice,
  type RiskLimits,
  type StoreProfile,
} from '@holdfast/contracts';
import {
  defineAggregate,
  existing,
  invalidField,
  notFound,
  send,
  type Command,
  type Effect,
  type Refusal,
} from '@holdfast/rules';
import { keyIssued, type NewKey } from '../key/key.rules';

export interface StoreSettings {
  readonly name: string;
  readonly timeZone: string;
  readonly processor: ProcessorChoice;
  readonly risk: RiskLimits | null;
  readonly offline: OfflineLimits | null;
}

export interface StoreState extends StoreSettings {
  readonly id: string;
  readonly currency: string;
  readonly version: number;
  readonly createdAt: string;
}

type StoreEvent =
  | ({ type: 'StoreOpened'; currency: string } & StoreSettings)
  | { type: 'StoreUpdated'; changes: Partial<StoreSettings> };

export const Stores = defineAggregate<StoreState, StoreEvent>({
  name: 'store',
  table: 'stores',
  evolve(store, event, { streamId, version, time }) {
    if (event.type === 'StoreUpdated') return { ...existing(store), ...event.changes, version };
    const { type, ...settings } = event;
    return { ...settings, id: streamId, version, createdAt: time };
  },
});

export function profileOf({
  id,
  name,
  currency,
  timeZone,
  processor,
  risk,
  offline,
}: Omit<StoreState, 'version' | 'createdAt'>): StoreProfile {
  return { id, name, currency, timeZone, terms: { processor, risk: risk ?? undefined, offline: offline ?? undefined } };
}

function announce(store: Omit<StoreState, 'createdAt'>): Effect {
  return send(StoreChanged, { store: profileOf(store), version: store.version });
}

function refuseSettings({ processor, offline }: StoreSettings): Refusal | undefined {
  if (processor.type !== 'stripe' || !offline) return undefined;
  return invalidField('offline', 'is not offered with Stripe, which takes no payment that it has not authorized');
}

export function openStore(id: string, currency: string, settings: StoreSettings, ownerKey: NewKey): Command {
  return {
    needs: [Stores.fresh(id)],
    decide: () =>
      refuseSettings(settings) ?? [
        Stores.append(id, { type: 'StoreOpened', currency, ...settings }),
        keyIssued(id, ownerKey),
        announce({ ...settings, id, currency, version: 1 }),
      ],
  };
}

export function updateStore(id: string, changes: Partial<StoreSettings>): Command {
  return {
    needs: [Stores.byId(id)],
    decide(streams) {
      const store = streams.get(Stores, id);
      if (!store) return notFound('store');
      return (
        refuseSettings({ ...store, ...changes }) ?? [
          Stores.append(id, { type: 'StoreUpdated', changes }),
          announce({ ...store, ...changes, version: store.version + 1 }),
        ]
      );
    },
  };
}
