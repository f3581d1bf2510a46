import { Notify, type Funding } from '@holdfast/contracts';
import { defineAggregate, existing, send, type Effect, type Move, type Streams } from '@holdfast/rules';
import { activityLog, booked, type Activity } from '../activity/activity.rules';
import { Imports } from '../import/import.rules';

export const CARD_STATUSES = ['active', 'frozen', 'expired', 'replaced'] as const;
export type CardStatus = (typeof CARD_STATUSES)[number];

/** All that is kept of a code and its PIN. */
export interface Credentials {
  readonly codeHash: string;
  readonly last4: string;
  readonly pinHash?: string;
  /** The code came from outside, and is short or all digits. */
  readonly isGuessable?: boolean;
}

export interface CardTerms extends Credentials {
  readonly currency: string;
  readonly funding: Funding;
  /** What the card began with. */
  readonly amount: number;
  readonly expiresAt?: string;
  readonly reference?: string;
  readonly batchId?: string;
  readonly checkoutId?: string;
  readonly importId?: string;
  /** Of an imported card: the other system had blocked it. */
  readonly wasBlocked?: boolean;
  readonly replaces?: string;
}

export interface CardState extends CardTerms {
  readonly id: string;
  readonly version: number;
  readonly createdAt: string;
  readonly createdBy: string | null;
  /** Of an imported card: the expiry that its file gave. */
  readonly importedExpiry?: string;
  readonly isFrozen?: boolean;
  readonly isExpired?: boolean;
  readonly isDiscarded?: boolean;
  readonly replacedBy?: string;
  readonly lastCashOut?: number;
}

export type CardChange =
  | { type: 'GiftCardLoaded' | 'GiftCardAdjusted' | 'GiftCardCashedOut'; amount: number; reason?: string }
  | { type: 'GiftCardFrozen' | 'GiftCardUnfrozen'; reason?: string }
  | { type: 'GiftCardExpiryChanged'; expiresAt?: string; reason?: string }
  | { type: 'GiftCardExpired'; amount: number }
  | { type: 'GiftCardReplaced'; by: string; amount: number; reason?: string }
  | { type: 'GiftValueForwarded'; to: string; amount: number }
  | { type: 'GiftValueReceived'; from: string; amount: number };

type CardOpening = { type: 'GiftCardIssued' | 'GiftCardStaged' } & CardTerms;
type CardEvent = CardOpening | CardChange | { type: 'GiftCardDiscarded'; amount: number };

export interface Funds {
  readonly available: number;
  readonly held: number;
}

function evolve(card: CardState, event: Exclude<CardEvent, CardOpening>): CardState {
  const next = { ...card, version: card.version + 1 };
  switch (event.type) {
    case 'GiftCardFrozen':
    case 'GiftCardUnfrozen':
      return { ...next, isFrozen: event.type === 'GiftCardFrozen' };
    case 'GiftCardExpiryChanged':
      return { ...next, expiresAt: event.expiresAt, isExpired: false };
    case 'GiftCardExpired':
      return { ...next, isExpired: true };
    case 'GiftCardReplaced':
      return { ...next, replacedBy: event.by };
    case 'GiftCardCashedOut':
      return { ...next, lastCashOut: event.amount };
    case 'GiftCardDiscarded':
      return { ...next, isDiscarded: true };
    default:
      return next;
  }
}

function opened({ type, ...terms }: CardOpening, id: string, createdAt: string, createdBy: string | null): CardState {
  const card = { ...terms, id, version: 1, createdAt, createdBy };
  return terms.importId ? { ...card, isFrozen: terms.wasBlocked, importedExpiry: terms.expiresAt } : card;
}

const isOpening = (event: CardEvent): event is CardOpening => 'codeHash' in event;

/** Staging and discarding leave none: the import accounts for its cards as a whole. */
function activityOf(event: CardEvent): Omit<Activity, 'giftCardId' | 'funding'> | undefined {
  switch (event.type) {
    case 'GiftCardIssued': {
      const { amount, checkoutId, replaces } = event;
      if (replaces) return { type: 'transferred', amount, otherGiftCardId: replaces };
      return { type: checkoutId ? 'sold' : 'issued', amount, checkoutId };
    }
    case 'GiftCardLoaded':
      return { type: 'loaded', amount: event.amount, reason: event.reason };
    case 'GiftCardAdjusted':
      return { type: 'adjusted', amount: event.amount, reason: event.reason };
    case 'GiftCardCashedOut':
      return { type: 'cashed_out', amount: -event.amount, reason: event.reason };
    case 'GiftCardExpired':
      return { type: 'expired', amount: -event.amount };
    case 'GiftCardReplaced':
      return { type: 'transferred', amount: -event.amount, otherGiftCardId: event.by, reason: event.reason };
    case 'GiftValueForwarded':
      return { type: 'transferred', amount: -event.amount, otherGiftCardId: event.to };
    case 'GiftValueReceived':
      return { type: 'transferred', amount: event.amount, otherGiftCardId: event.from };
    case 'GiftCardFrozen':
      return { type: 'frozen', amount: 0, reason: event.reason };
    case 'GiftCardUnfrozen':
      return { type: 'unfrozen', amount: 0, reason: event.reason };
    case 'GiftCardExpiryChanged':
      return { type: 'expiry_changed', amount: 0, reason: event.reason };
    case 'GiftCardStaged':
    case 'GiftCardDiscarded':
      return undefined;
  }
}

function cardActivity(event: CardEvent, { id, version, funding }: CardState) {
  const activity = activityOf(event);
  return { source: `${id}:${version}`, activities: activity ? [{ ...activity, giftCardId: id, funding }] : [] };
}

function movesOf(event: CardEvent, { id, importId }: CardState): Move[] {
  if (event.type === 'GiftCardStaged') return [Cards.move(id, { available: event.amount })];
  if (event.type === 'GiftCardDiscarded') return [Cards.move(id, { available: -event.amount })];
  const change = activityOf(event)?.amount ?? 0;
  const moves = [Cards.move(id, { available: change })];
  if (importId && 'amount' in event)
    moves.push(Imports.move(importId, event.type === 'GiftCardExpired' ? { expired: event.amount } : { uses: 1 }));
  return moves;
}

/** A card's stream holds what staff and expiry do to it. Checkouts only move its counters, so they never queue for its version. */
export const Cards = defineAggregate<CardState, CardEvent>({
  name: 'gift-card',
  table: 'gift_cards',
  counters: ['available', 'held'],
  evolve: (card, event, { streamId, time, actor }) =>
    isOpening(event) ? opened(event, streamId, time, actor) : evolve(existing(card), event),
  moves: movesOf,
  columns: (card) => ({
    status: card.isDiscarded ? 'discarded' : statusOf(card),
    funding: card.funding,
    last4: card.last4,
    reference: card.reference ?? null,
    batch_id: card.batchId ?? null,
    import_id: card.importId ?? null,
    expires_at: card.isExpired || card.replacedBy || card.isDiscarded ? null : (card.expiresAt ?? null),
  }),
  lookups: ({ codeHash, isDiscarded }) => ({ code_hash: isDiscarded ? null : codeHash }),
  projections: [activityLog(cardActivity)],
});

/** Given the time, a card counts as expired from its date on, even before its breakage is booked. */
export function statusOf(card: CardState, nowMs = -Infinity): CardStatus {
  if (card.replacedBy) return 'replaced';
  if (card.isExpired || (card.expiresAt && Date.parse(card.expiresAt) <= nowMs)) return 'expired';
  return card.isFrozen ? 'frozen' : 'active';
}

/** An imported card exists only while its import is active. */
export function ifLive(streams: Streams, card: CardState | undefined): CardState | undefined {
  return card?.importId && streams.get(Imports, card.importId)?.status !== 'active' ? undefined : card;
}

export function fundsOf(streams: Streams, id: string): Funds {
  const { available = 0, held = 0 } = streams.counters(Cards, id);
  return { available, held };
}

/** The card itself or, if it was replaced, the one that stands for it today. */
export function currentCard(streams: Streams, id: string): CardState {
  let card = existing(streams.get(Cards, id));
  while (card.replacedBy) card = existing(streams.get(Cards, card.replacedBy));
  return card;
}

/** A card as the API and webhooks show it. */
export function cardView(card: CardState, { available, held }: Funds, nowMs?: number) {
  const { id, last4, currency, funding, reference, batchId, checkoutId, importId, replaces, replacedBy } = card;
  return {
    id,
    last4,
    currency,
    status: statusOf(card, nowMs),
    balance: available + held,
    held,
    available,
    funding,
    initialAmount: card.amount,
    hasPin: card.pinHash !== undefined,
    expiresAt: card.expiresAt ?? null,
    reference,
    batchId,
    checkoutId,
    importId,
    replaces,
    replacedBy,
    createdAt: card.createdAt,
    createdBy: card.createdBy ?? undefined,
  };
}

function announced(event: CardEvent, card: CardState, funds: Funds): Effect[] {
  const { source, activities } = cardActivity(event, card);
  const isExpiry = event.type === 'GiftCardExpired';
  const type = isOpening(event) ? 'gift_card.issued' : isExpiry ? 'gift_card.expired' : 'gift_card.updated';
  return [
    Cards.append(card.id, event),
    ...booked(source, card.currency, activities),
    send(Notify, { type, key: source, data: cardView(card, funds) }),
  ];
}

/** A new card, with its ledger entry and its webhook. */
export function issued(id: string, terms: CardTerms, nowMs: number): Effect[] {
  const event = { type: 'GiftCardIssued', ...terms } as const;
  const card = opened(event, id, new Date(nowMs).toISOString(), null);
  return announced(event, card, { available: terms.amount, held: 0 });
}

/** Changes to one card, each with its ledger entry and its webhook. `funds` are the card's before the first. */
export function changed(card: CardState, funds: Funds, ...events: CardChange[]): Effect[] {
  return events.flatMap((event) => {
    card = evolve(card, event);
    funds = { ...funds, available: funds.available + (activityOf(event)?.amount ?? 0) };
    return announced(event, card, funds);
  });
}
