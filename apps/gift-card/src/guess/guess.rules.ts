import { defineAggregate, refuse, type Command, type Effect, type Need, type Streams } from '@holdfast/rules';
import { Cards, ifLive, type CardState } from '../card/card.rules';

/** `burst` misses are allowed at once, and then one more for each `refillMs` that passes. */
export const ALLOWANCES = {
  shopper: { burst: 10, refillMs: 60_000 },
  /** All who come through one API key with no shopperId. */
  anonymous: { burst: 30, refillMs: 6000 },
  /** All named shoppers of one API key, against a guesser who keeps changing names. */
  named: { burst: 300, refillMs: 1000 },
  /** PINs tried on one code, by anyone. */
  pin: { burst: 10, refillMs: 600_000 },
} as const;

interface Allowance {
  readonly id: string;
  readonly kind: keyof typeof ALLOWANCES;
}

export interface Asker {
  readonly storeId: string | null;
  readonly keyId: string | null;
  readonly shopperId?: string;
}

export interface Presented {
  readonly codeHash: string;
  readonly pinHash?: string;
}

/** `wholeAtMs` is when the allowance will have refilled. Refused attempts add nothing, which bounds the log. */
export const Guesses = defineAggregate<{ wholeAtMs: number }, { type: 'GiftCodeMissed'; wholeAtMs: number }>({
  name: 'gift-guesses',
  table: 'gift_guesses',
  evolve: (_state, { wholeAtMs }) => ({ wholeAtMs }),
});

function allowancesOf({ storeId, keyId, shopperId }: Asker, { codeHash, pinHash }: Presented) {
  const allowance = (kind: Allowance['kind'], name: string | null) => ({ kind, id: `${kind}:${storeId}:${name}` });
  const own: Allowance[] = [];
  if (shopperId !== undefined) own.push(allowance('shopper', shopperId));
  // Counted whether or not the code exists, so that the refusal does not tell.
  if (pinHash !== undefined) own.push(allowance('pin', codeHash.slice(0, 10)));
  return { own, shared: allowance(shopperId === undefined ? 'anonymous' : 'named', keyId) };
}

export function needsOf(asker: Asker, presented: Presented): Need[] {
  const { own } = allowancesOf(asker, presented);
  return [Cards.by('code_hash', presented.codeHash), ...own.map(({ id }) => Guesses.byId(id))];
}

/** A wrong or missing PIN looks the same as a wrong code. */
export function cardOpenedBy(streams: Streams, { codeHash, pinHash }: Presented): CardState | undefined {
  const card = ifLive(streams, streams.find(Cards, 'code_hash', codeHash));
  return card?.pinHash === undefined || card.pinHash === pinHash ? card : undefined;
}

export type Attempt =
  | { readonly outcome: 'found'; readonly card: CardState }
  | { readonly outcome: 'missed'; readonly effects: readonly Effect[] }
  | { readonly outcome: 'throttled'; readonly retryAfterSeconds: number };

/**
 * Finds a card by its code, for look-up and checkout alike. A shopper who has used up their own allowance is refused
 * even a right code. An allowance that honest shoppers share never stops a code that is too strong to have been guessed.
 */
export function attempt(streams: Streams, nowMs: number, asker: Asker, presented: Presented): Attempt {
  const { own, shared } = allowancesOf(asker, presented);
  const card = cardOpenedBy(streams, presented);
  const isStrong = card !== undefined && (!card.isGuessable || card.pinHash !== undefined);
  const afterMiss = (isStrong ? own : [...own, shared]).map(({ id, kind }) => {
    const { burst, refillMs } = ALLOWANCES[kind];
    const wholeAtMs = Math.max(streams.get(Guesses, id)?.wholeAtMs ?? 0, nowMs) + refillMs;
    return { id, wholeAtMs, waitMs: wholeAtMs - burst * refillMs - nowMs };
  });
  const waitMs = Math.max(0, ...afterMiss.map(({ waitMs }) => waitMs));
  if (waitMs > 0) return { outcome: 'throttled', retryAfterSeconds: Math.ceil(waitMs / 1000) };
  if (card) return { outcome: 'found', card };
  const effects = afterMiss.map(({ id, wholeAtMs }) => Guesses.append(id, { type: 'GiftCodeMissed', wholeAtMs }));
  return { outcome: 'missed', effects };
}

export const THROTTLED = 'Too many wrong gift card codes or PINs were tried. Try again later.';

export function lookUp(asker: Asker, presented: Presented): Command {
  return {
    needs: needsOf(asker, presented),
    decide(streams, nowMs) {
      const result = attempt(streams, nowMs, asker, presented);
      if (result.outcome === 'throttled')
        return refuse('throttled', 'too_many_attempts', THROTTLED, { retryAfterSeconds: result.retryAfterSeconds });
      return result.outcome === 'missed' ? result.effects : [];
    },
  };
}
