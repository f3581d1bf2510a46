import {
  ChallengeAnswered,
  type BankAnswer,
  type BankDeclineCode,
  type BankOperation,
  type BankRequest,
} from '@holdfast/contracts';
import {
  defineJob,
  existing,
  notFound,
  refuse,
  schedule,
  send,
  unschedule,
  type Command,
  type Effect,
  type Need,
  type Streams,
} from '@holdfast/rules';
import { Banks, DEFAULT_TERMS, type Faults } from '../bank/bank.rules';
import { Cards, type CardState } from '../card/card.rules';
import { settle, settlementIdOf, Settlements } from '../settlement/settlement.rules';
import { Charges, type ChargeEvent, type ChargeState, type Deal } from './charge.rules';

const CHALLENGE_LIFE_MS = 3600_000;

/** Ends a hold or a challenge that nobody came back for. */
export const Lapse = defineJob<null>('lapse');

type Opening = Extract<BankOperation, { type: 'authorize' | 'post' }>;

/** One operation on one payment. */
class Teller {
  constructor(
    private readonly streams: Streams,
    private readonly nowMs: number,
    private readonly paymentId: string,
    private readonly key: string,
  ) {}

  decline(code: BankDeclineCode): Effect[] {
    return [this.record({ type: 'BankDeclined', key: this.key, code })];
  }

  open({ bankId, merchantId }: BankRequest, operation: Opening, charge?: ChargeState): Effect[] {
    const { key, streams } = this;
    const { token, amount, currency } = operation;
    if (charge && charge.status !== 'declined') return this.decline('not_allowed');
    if (this.nowMs > Date.parse(operation.deadline)) return this.decline('too_late');
    const card = streams.find(Cards, 'token', token);
    if (!card) return this.decline('card_not_found');
    const deal = { bankId, merchantId, cardId: card.id, currency, amount };
    const objection = this.objection(card, deal);

    if (operation.type === 'post') {
      if (objection && objection !== 'insufficient_funds') return this.decline(objection);
      const overLimitBy = Math.max(0, amount - streams.counter(Cards, card.id, 'available'));
      return this.book(deal, (payout) => ({ type: 'OfflineDebitPosted', key, deal, payout, overLimitBy }));
    }
    if (objection) return this.decline(objection);
    if (!card.challenge) return this.approve(deal, operation.capture);
    return [
      this.record({ type: 'ChallengeAsked', key, deal, capture: operation.capture }),
      this.lapseIn(CHALLENGE_LIFE_MS),
    ];
  }

  /** A challenge holds nothing, so the card is checked again when it is passed. */
  endChallenge(deal: Deal, capture: boolean, isPassed: boolean): Effect[] {
    const objection = isPassed
      ? this.objection(existing(this.streams.get(Cards, deal.cardId)), deal)
      : 'challenge_failed';
    return [
      unschedule(Lapse, this.paymentId),
      ...(objection ? this.decline(objection) : this.approve(deal, capture)),
      send(ChallengeAnswered, { paymentId: this.paymentId }),
    ];
  }

  capture(amount: number, charge?: ChargeState): Effect[] {
    if (charge?.status === 'expired') return this.decline('authorization_expired');
    if (charge?.status !== 'held' || amount > existing(charge.deal).amount) return this.decline('not_allowed');
    if (this.nowMs > Date.parse(existing(charge.captureBefore))) return this.decline('authorization_expired');
    return [
      ...this.book(existing(charge.deal), (payout) => ({ type: 'HoldCaptured', key: this.key, amount, payout })),
      unschedule(Lapse, this.paymentId),
    ];
  }

  /** A void that overtakes its authorization closes the payment, so that the latecomer is refused. */
  void({ refuseReversals }: Faults, charge?: ChargeState): Effect[] {
    const { key, paymentId } = this;
    if (charge?.status === 'held') return [this.record({ type: 'HoldFreed', key }), unschedule(Lapse, paymentId)];
    if (charge?.status === 'captured') {
      if (refuseReversals) return this.decline('not_allowed');
      const amount = charge.captured - charge.returned;
      return this.book(existing(charge.deal), (payout) => ({ type: 'ChargeReversed', key, amount, payout }));
    }
    const closed = this.record({ type: 'ChargeClosed', key });
    if (charge?.status !== 'challenged') return [closed];
    const failed = this.record({ type: 'BankDeclined', key: existing(charge.challenge).key, code: 'challenge_failed' });
    return [failed, closed, unschedule(Lapse, paymentId)];
  }

  refund(refundId: string, amount: number, { refuseRefunds }: Faults, charge?: ChargeState): Effect[] {
    if (refuseRefunds || !charge?.deal || amount > charge.captured - charge.returned)
      return this.decline('not_allowed');
    return this.book(charge.deal, (payout) => ({ type: 'CardRefunded', key: this.key, refundId, amount, payout }));
  }

  private objection(card: CardState, { amount, currency }: Deal): BankDeclineCode | undefined {
    if (card.status !== 'active') return 'card_lost_or_stolen';
    if (card.currency !== currency) return 'card_declined';
    return amount > this.streams.counter(Cards, card.id, 'available') ? 'insufficient_funds' : undefined;
  }

  private approve(deal: Deal, capture: boolean): Effect[] {
    const { key } = this;
    if (capture) return this.book(deal, (payout) => ({ type: 'CardCharged', key, deal, payout }));
    const lifeMs = (this.streams.get(Banks, deal.bankId) ?? DEFAULT_TERMS).authorizationSeconds * 1000;
    const captureBefore = new Date(this.nowMs + lifeMs).toISOString();
    return [this.record({ type: 'FundsHeld', key, deal, captureBefore }), this.lapseIn(lifeMs)];
  }

  private book(deal: Deal, event: (payout: number) => ChargeEvent): Effect[] {
    const { payout, opening } = settle(this.streams, deal, this.nowMs);
    return [...opening, this.record(event(payout))];
  }

  private record(event: ChargeEvent): Effect {
    return Charges.append(this.paymentId, event);
  }

  private lapseIn(ms: number): Effect {
    return schedule(Lapse, this.paymentId, null, this.nowMs + ms);
  }
}

export function needsOf(request: BankRequest): Need[] {
  const { bankId, paymentId, operation } = request;
  const needs = [Banks.byId(bankId), Charges.byId(paymentId), Settlements.byId(settlementIdOf(request))];
  if ('token' in operation) needs.push(Cards.by('token', operation.token));
  return needs;
}

/** The key is looked up before anything else, so a repeat gets the first answer whatever has changed since. */
export function operate(request: BankRequest, faults: Faults, streams: Streams, nowMs: number): Effect[] {
  const { key, paymentId, operation } = request;
  const charge = streams.get(Charges, paymentId);
  if (charge && Object.hasOwn(charge.answers, key)) return [];
  const teller = new Teller(streams, nowMs, paymentId, key);
  switch (operation.type) {
    case 'authorize':
    case 'post':
      return teller.open(request, operation, charge);
    case 'ping':
      return [];
    case 'inquire':
      return teller.decline('never_seen');
    case 'capture':
      return teller.capture(operation.amount, charge);
    case 'void':
      return teller.void(faults, charge);
    case 'refund':
      return teller.refund(operation.refundId, operation.amount, faults, charge);
  }
}

/** For a request that `operate` has seen. */
export function answerTo({ key, paymentId, operation }: BankRequest, streams: Streams): BankAnswer {
  if (operation.type === 'ping') return { outcome: 'approved' };
  const { answers, captureBefore } = existing(streams.get(Charges, paymentId));
  const answer = existing(answers[key]);
  if (answer === 'approved') return { outcome: 'approved', captureBefore };
  return answer === 'challenge' ? { outcome: 'challenge' } : { outcome: 'declined', code: answer };
}

export function answerChallenge(paymentId: string, isPassed: boolean): Command {
  return {
    needs: [Charges.byId(paymentId)],
    decide(streams, nowMs) {
      const { status, deal, challenge } = streams.get(Charges, paymentId) ?? {};
      if (!challenge) return notFound('challenge');
      if (status !== 'challenged')
        return refuse('conflict', 'challenge_closed', 'This challenge was answered already, or has ended.');
      return new Teller(streams, nowMs, paymentId, challenge.key).endChallenge(
        existing(deal),
        challenge.capture,
        isPassed,
      );
    },
  };
}

export function lapse(paymentId: string): Command {
  return {
    needs: [Charges.byId(paymentId)],
    decide(streams, nowMs) {
      const charge = streams.get(Charges, paymentId);
      if (charge?.status === 'challenged') return answerChallenge(paymentId, false).decide(streams, nowMs);
      const isDue = charge?.status === 'held' && nowMs >= Date.parse(existing(charge.captureBefore));
      return isDue ? [Charges.append(paymentId, { type: 'BankHoldExpired' })] : [];
    },
  };
}
