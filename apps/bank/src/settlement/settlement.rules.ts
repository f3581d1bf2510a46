import {
  defineAggregate,
  defineJob,
  existing,
  refuse,
  schedule,
  type Command,
  type Effect,
  type Move,
  type Streams,
} from '@holdfast/rules';
import { Banks } from '../bank/bank.rules';
import { ledgerOf } from '../ledger/ledger.rules';

const DAY_MS = 24 * 3600_000;

export interface SettlementState {
  readonly id: string;
  readonly bankId: string;
  readonly merchantId: string;
  readonly currency: string;
  /** The number of the payout that will carry what is booked now. */
  readonly nextPayout: number;
  readonly lastPayout?: Payout;
  readonly lastPayoutAt?: string;
  readonly createdAt: string;
}

export interface Payout {
  readonly id: string;
  readonly amount: number;
  readonly fee: number;
}

type Holder = Pick<SettlementState, 'bankId' | 'merchantId' | 'currency'>;

type SettlementEvent =
  ({ type: 'SettlementAccountOpened' } & Holder) | { type: 'PaidOut'; amount: number; fee: number; captured: number };

export const settlementIdOf = ({ bankId, merchantId }: Omit<Holder, 'currency'>) => `${merchantId}.${bankId}`;
export const payoutIdOf = (settlementId: string, payout: number) =>
  `po_${settlementId.replace(/(^|\.)[a-z]+_/g, '$1')}.${payout}`;

/**
 * What a bank owes one store. `balance` and `captured` run since the last payout; `lines` counts all ledger entries.
 * A move is guarded by the stream's version, so the payout that a capture names is exactly the one that sums it,
 * whichever replica commits first.
 */
export const Settlements = defineAggregate<SettlementState, SettlementEvent>({
  name: 'settlement',
  table: 'settlements',
  counters: ['balance', 'captured', 'lines'],
  evolve(account, event, { streamId, time }) {
    if (event.type === 'SettlementAccountOpened') {
      const { type, ...holder } = event;
      return { id: streamId, ...holder, nextPayout: 1, createdAt: time };
    }
    const before = existing(account);
    const lastPayout = { id: payoutIdOf(streamId, before.nextPayout), amount: event.amount, fee: event.fee };
    return { ...before, nextPayout: before.nextPayout + 1, lastPayout, lastPayoutAt: time };
  },
  moves: (event, { id }): Move[] =>
    event.type === 'PaidOut'
      ? [
          Settlements.move(id, {
            balance: -event.amount - event.fee,
            captured: -event.captured,
            lines: event.fee > 0 ? 2 : 1,
          }),
        ]
      : [],
  projections: [
    ledgerOf((_event, { id: settlementId, currency, nextPayout, lastPayout }) => {
      if (!lastPayout) return [];
      const { id, amount, fee } = lastPayout;
      const both = { settlementId, currency, payout: nextPayout - 1, debit: 'merchants' } as const;
      return [
        { ...both, id: `${id}:fee`, kind: 'fee', credit: 'fees', amount: fee },
        { ...both, id, kind: 'payout', credit: 'outside', amount },
      ];
    }),
  ],
});

export const DailyPayout = defineJob<null>('daily-payout');

export function scheduleDailyPayout(id: string, nowMs: number): Effect {
  return schedule(DailyPayout, id, null, nowMs - (nowMs % DAY_MS) + DAY_MS);
}

/** The payout that will carry money booked now, with the effects that open the account if this is its first. */
export function settle(streams: Streams, holder: Holder, nowMs: number): { payout: number; opening: Effect[] } {
  const id = settlementIdOf(holder);
  const account = streams.get(Settlements, id);
  if (account) return { payout: account.nextPayout, opening: [] };
  const { bankId, merchantId, currency } = holder;
  const opened = Settlements.append(id, { type: 'SettlementAccountOpened', bankId, merchantId, currency });
  return { payout: 1, opening: [opened, scheduleDailyPayout(id, nowMs)] };
}

export function payOut(id: string): Command {
  return {
    needs: [Settlements.byId(id)],
    decide(streams) {
      const account = streams.get(Settlements, id);
      const { balance = 0, captured = 0 } = streams.counters(Settlements, id);
      const basisPoints = (account && streams.get(Banks, account.bankId)?.feeBasisPoints) ?? 0;
      const fee = Number((BigInt(captured) * BigInt(basisPoints)) / 10_000n);
      if (balance <= fee)
        return refuse('conflict', 'nothing_to_pay_out', 'The bank owes this store nothing after its fee.');
      return [Settlements.append(id, { type: 'PaidOut', amount: balance - fee, fee, captured })];
    },
  };
}
