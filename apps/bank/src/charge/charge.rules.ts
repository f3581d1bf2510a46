import type { BankDeclineCode } from '@holdfast/contracts';
import { defineAggregate, existing, siblingId, type EventFacts, type Move } from '@holdfast/rules';
import { Cards } from '../card/card.rules';
import { ledgerOf, type Booking } from '../ledger/ledger.rules';
import { settlementIdOf, Settlements } from '../settlement/settlement.rules';

export const CHARGE_STATUSES = ['declined', 'challenged', 'held', 'captured', 'expired', 'voided'] as const;

/** Who pays whom, and how much was asked for. */
export interface Deal {
  readonly bankId: string;
  readonly merchantId: string;
  readonly cardId: string;
  readonly currency: string;
  readonly amount: number;
}

/** All that the bank knows of one payment. Its id is the payment's. */
export interface ChargeState {
  /** `declined` may still be followed by a played-back debit; `voided` is for good. */
  readonly status: (typeof CHARGE_STATUSES)[number];
  /** The answer given under each key, kept for good. */
  readonly answers: Readonly<Record<string, 'approved' | 'challenge' | BankDeclineCode>>;
  readonly deal?: Deal;
  readonly captured: number;
  /** Refunded or reversed. */
  readonly returned: number;
  readonly captureBefore?: string;
  readonly challenge?: { readonly key: string; readonly capture: boolean; readonly correlationId: string };
}

export type ChargeEvent =
  | { type: 'BankDeclined'; key: string; code: BankDeclineCode }
  | { type: 'ChallengeAsked'; key: string; deal: Deal; capture: boolean }
  | { type: 'FundsHeld'; key: string; deal: Deal; captureBefore: string }
  | { type: 'CardCharged'; key: string; deal: Deal; payout: number }
  | { type: 'OfflineDebitPosted'; key: string; deal: Deal; payout: number; overLimitBy: number }
  | { type: 'HoldCaptured'; key: string; amount: number; payout: number }
  | { type: 'HoldFreed'; key: string }
  | { type: 'BankHoldExpired' }
  | { type: 'CardRefunded'; key: string; refundId: string; amount: number; payout: number }
  | { type: 'ChargeReversed'; key: string; amount: number; payout: number }
  /** A void that found no money to give back. */
  | { type: 'ChargeClosed'; key: string };

const UNSEEN: ChargeState = { status: 'declined', answers: {}, captured: 0, returned: 0 };

function evolve(charge = UNSEEN, event: ChargeEvent, { correlationId }: EventFacts): ChargeState {
  if (event.type === 'BankHoldExpired') return { ...charge, status: 'expired' };
  const answer =
    event.type === 'BankDeclined' ? event.code : event.type === 'ChallengeAsked' ? 'challenge' : 'approved';
  const next: ChargeState = { ...charge, answers: { ...charge.answers, [event.key]: answer } };
  switch (event.type) {
    case 'BankDeclined':
      return charge.answers[event.key] === 'challenge' ? { ...next, status: 'declined' } : next;
    case 'ChallengeAsked':
      return {
        ...next,
        status: 'challenged',
        deal: event.deal,
        challenge: { key: event.key, capture: event.capture, correlationId },
      };
    case 'FundsHeld':
      return { ...next, status: 'held', deal: event.deal, captureBefore: event.captureBefore };
    case 'CardCharged':
    case 'OfflineDebitPosted':
      return { ...next, status: 'captured', deal: event.deal, captured: event.deal.amount };
    case 'HoldCaptured':
      return { ...next, status: 'captured', captured: event.amount };
    case 'CardRefunded':
      return { ...next, returned: charge.returned + event.amount };
    case 'ChargeReversed':
      return { ...next, status: 'voided', returned: charge.returned + event.amount };
    case 'HoldFreed':
    case 'ChargeClosed':
      return { ...next, status: 'voided' };
  }
}

/** What an event takes from the card for the merchant; negative when it gives back. */
function taken(event: ChargeEvent): number {
  if (event.type === 'CardCharged' || event.type === 'OfflineDebitPosted') return event.deal.amount;
  if (event.type === 'HoldCaptured') return event.amount;
  return event.type === 'CardRefunded' || event.type === 'ChargeReversed' ? -event.amount : 0;
}

function moves(event: ChargeEvent, { deal }: ChargeState): Move[] {
  if (!deal) return [];
  const endsHold = event.type === 'HoldCaptured' || event.type === 'HoldFreed' || event.type === 'BankHoldExpired';
  const held = event.type === 'FundsHeld' ? deal.amount : endsHold ? -deal.amount : 0;
  const amount = taken(event);
  if (held === 0 && amount === 0) return [];
  const overdraw = event.type === 'OfflineDebitPosted' && event.overLimitBy > 0;
  const onCard = Cards.move(deal.cardId, { available: 0 - held - amount, held }, { overdraw });
  if (amount === 0) return [onCard];
  return [
    onCard,
    Settlements.move(
      settlementIdOf(deal),
      { balance: amount, captured: Math.max(amount, 0), lines: 1 },
      { overdraw: true },
    ),
  ];
}

function bookings(event: ChargeEvent, charge: ChargeState, { streamId }: EventFacts): Booking[] {
  if (!('payout' in event)) return [];
  const deal = existing(charge.deal);
  const { cardId, currency } = deal;
  const [id, kind] =
    event.type === 'CardRefunded'
      ? ([event.refundId, 'refund'] as const)
      : event.type === 'ChargeReversed'
        ? ([`${streamId}:reversal`, 'reversal'] as const)
        : ([streamId, 'capture'] as const);
  const settlementId = settlementIdOf(deal);
  return [
    {
      id,
      kind,
      cardId,
      settlementId,
      payout: event.payout,
      currency,
      debit: 'cardholders',
      credit: 'merchants',
      amount: taken(event),
    },
  ];
}

export const Charges = defineAggregate<ChargeState, ChargeEvent>({
  name: 'charge',
  table: 'charges',
  evolve,
  moves,
  columns: ({ status, deal, captured, returned }) => ({
    status,
    card_id: deal?.cardId ?? null,
    held: status === 'held' ? existing(deal).amount : 0,
    captured,
    returned,
  }),
  projections: [
    ledgerOf(bookings),
    {
      table: 'notices',
      rows(event, _charge, { streamId, time }) {
        if (event.type !== 'OfflineDebitPosted' || event.overLimitBy === 0) return [];
        const { cardId, currency, amount } = event.deal;
        const id = siblingId('ntc', streamId);
        return [
          {
            id,
            card_id: cardId,
            payment_id: streamId,
            currency,
            amount,
            over_limit_by: event.overLimitBy,
            created_at: time,
          },
        ];
      },
    },
  ],
});
