import type { Funding } from '@holdfast/contracts';
import { MAX_AMOUNT } from '@holdfast/money';
import {
  invalidField,
  isRefusal,
  notFound,
  refuse,
  type Command,
  type Decision,
  type Effect,
  type Refusal,
  type Streams,
} from '@holdfast/rules';
import { Imports } from '../import/import.rules';
import {
  Cards,
  changed,
  fundsOf,
  ifLive,
  issued,
  statusOf,
  type CardState,
  type CardStatus,
  type CardTerms,
  type Credentials,
  type Funds,
} from './card.rules';

/** The card of an import that was undone or abandoned. */
export function isLeftOver(streams: Streams, { importId }: CardState): boolean {
  const status = importId && streams.get(Imports, importId)?.status;
  return status === 'undone' || status === 'abandoned';
}

/** Gives up the code of a card that is left over. */
export function discarded(streams: Streams, { id }: CardState): Effect {
  return Cards.append(id, { type: 'GiftCardDiscarded', amount: fundsOf(streams, id).available });
}

function claimCode(streams: Streams, codeHash: string): Decision {
  const holder = streams.find(Cards, 'code_hash', codeHash);
  if (!holder) return [];
  if (isLeftOver(streams, holder)) return [discarded(streams, holder)];
  return refuse('conflict', 'code_taken', 'This store already has a gift card with that code.');
}

function refusePast(expiresAt: string | undefined, nowMs: number): Refusal | undefined {
  return expiresAt && Date.parse(expiresAt) <= nowMs ? invalidField('expiresAt', 'must be in the future') : undefined;
}

export function issueCards(cards: readonly (CardTerms & { id: string })[]): Command {
  return {
    needs: cards.flatMap(({ id, codeHash }) => [Cards.fresh(id), Cards.by('code_hash', codeHash)]),
    decide(streams, nowMs) {
      const effects: Effect[] = [];
      for (const { id, ...terms } of cards) {
        const claim = refusePast(terms.expiresAt, nowMs) ?? claimCode(streams, terms.codeHash);
        if (isRefusal(claim)) return claim;
        effects.push(...claim, ...issued(id, terms, nowMs));
      }
      return effects;
    },
  };
}

/** A command on a card that has one of these statuses. */
function onCard(
  id: string,
  allowed: readonly CardStatus[],
  decide: (card: CardState, funds: Funds, streams: Streams, nowMs: number) => Decision,
): Command {
  return {
    needs: [Cards.byId(id)],
    decide(streams, nowMs) {
      const card = ifLive(streams, streams.get(Cards, id));
      if (!card) return notFound('gift card');
      const status = statusOf(card, nowMs);
      if (allowed.includes(status)) return decide(card, fundsOf(streams, id), streams, nowMs);
      const { replacedBy } = card;
      return refuse('conflict', 'gift_card_unusable', `The gift card is ${status}.`, { replacedBy });
    },
  };
}

function refuseChange({ available, held }: Funds, change: number): Refusal | undefined {
  if (available + change < 0)
    return refuse('conflict', 'insufficient_funds', `The gift card has only ${available} available.`, { available });
  if (change > 0 && available + held + change > MAX_AMOUNT)
    return refuse('conflict', 'balance_too_large', `A gift card holds at most ${MAX_AMOUNT}.`);
  return undefined;
}

export function loadCard(id: string, amount: number, funding: Funding, reason?: string): Command {
  return onCard(id, ['active'], (card, funds) => {
    if (funding !== card.funding) {
      const detail = `The gift card holds ${card.funding} value, and ${funding} value is booked apart. Send funding: "${card.funding}", or issue another card.`;
      return refuse('conflict', 'funding_mismatch', detail);
    }
    return refuseChange(funds, amount) ?? changed(card, funds, { type: 'GiftCardLoaded', amount, reason });
  });
}

export function adjustCard(id: string, amount: number, reason: string): Command {
  return onCard(id, ['active', 'frozen'], (card, funds) => {
    if (amount === 0) return invalidField('amount', 'must not be 0');
    return refuseChange(funds, amount) ?? changed(card, funds, { type: 'GiftCardAdjusted', amount, reason });
  });
}

/** Without an amount, pays out all that is available. */
export function cashOutCard(id: string, wanted?: number, reason?: string): Command {
  return onCard(id, ['active'], (card, funds) => {
    if (card.funding === 'promotional')
      return refuse('conflict', 'not_cashable', 'Nobody paid for promotional value, so it cannot be cashed out.');
    const amount = wanted ?? Math.max(funds.available, 1);
    return refuseChange(funds, -amount) ?? changed(card, funds, { type: 'GiftCardCashedOut', amount, reason });
  });
}

export function setFrozen(id: string, isFrozen: boolean, reason?: string): Command {
  return onCard(id, ['active', 'frozen', 'expired'], (card, funds) => {
    if (isFrozen === (card.isFrozen ?? false)) return [];
    return changed(card, funds, { type: isFrozen ? 'GiftCardFrozen' : 'GiftCardUnfrozen', reason });
  });
}

/** An expired card comes back to life, but what was booked as breakage stays so. */
export function changeExpiry(id: string, expiresAt: string | undefined, reason?: string): Command {
  return onCard(id, ['active', 'frozen', 'expired'], (card, funds, _streams, nowMs) => {
    const event = { type: 'GiftCardExpiryChanged', expiresAt, reason } as const;
    return refusePast(expiresAt, nowMs) ?? (expiresAt === card.expiresAt ? [] : changed(card, funds, event));
  });
}

/** Value that is held stays behind for its checkout, and follows if it comes free. */
export function replaceCard(id: string, newId: string, credentials: Credentials, reason?: string): Command {
  return onCard(id, ['active', 'frozen'], (card, funds, streams, nowMs) => {
    const claim = claimCode(streams, credentials.codeHash);
    if (isRefusal(claim)) return claim;
    const { currency, funding, expiresAt, reference } = card;
    const amount = funds.available;
    return [
      ...claim,
      ...changed(card, funds, { type: 'GiftCardReplaced', by: newId, amount, reason }),
      ...issued(newId, { ...credentials, currency, funding, amount, expiresAt, reference, replaces: id }, nowMs),
    ];
  });
}

export function expireCard(id: string): Command {
  return {
    needs: [Cards.byId(id)],
    decide(streams, nowMs) {
      const card = ifLive(streams, streams.get(Cards, id));
      if (!card || card.isExpired || statusOf(card, nowMs) !== 'expired') return [];
      const funds = fundsOf(streams, id);
      return changed(card, funds, { type: 'GiftCardExpired', amount: funds.available });
    },
  };
}
