import { GiftsRefused, GiftsReserved, MoneyMoved } from '@holdfast/contracts';
import { existing, RuleBench, type Command, type Verdict } from '@holdfast/rules';
import { commitGifts, reserveGifts, type Reserve } from '../hold/hold.rules';
import { Cards, cardView, fundsOf, type CardTerms } from './card.rules';
import { issueCards } from './programme.rules';

export const CALLER = { storeId: 'sto_test', keyId: 'key_shop' };
export const HOLD_MS = 1_800_000;

/** For tests: a card's code is its id, and `ledger` adds up what was sent to the books. */
export class GiftBench extends RuleBench {
  readonly ledger: Record<string, number> = {};
  readonly sources: string[] = [];

  override when(command: Command): Verdict {
    const verdict = super.when(command);
    for (const { source, movements } of verdict.sent(MoneyMoved)) {
      this.sources.push(source);
      for (const { kind, amount } of movements) this.ledger[kind] = (this.ledger[kind] ?? 0) + amount;
    }
    return verdict;
  }

  issue(id: string, amount: number, terms: Partial<CardTerms> = {}): this {
    const card = { id, codeHash: id, last4: id, currency: 'USD', funding: 'purchased' as const, amount, ...terms };
    const { refusal } = this.when(issueCards([card]));
    if (refusal) throw new Error(refusal.detail);
    return this;
  }

  card(id: string) {
    return cardView(existing(this.streams.get(Cards, id)), fundsOf(this.streams, id), this.nowMs);
  }

  timeIn(ms: number): string {
    return new Date(this.nowMs + ms).toISOString();
  }

  /** Gives the shares' amounts, or the code of the refusal. A bank card pays the rest unless `more` says otherwise. */
  reserve(checkoutId: string, amount: number, codes: string[], more: Partial<Reserve> = {}) {
    const tenders = codes.map((codeHash) => ({ codeHash }));
    const usual = { currency: 'USD', tenders, card: { base: 0, minimum: 1 }, expiresAt: this.timeIn(HOLD_MS) };
    const verdict = this.when(reserveGifts({ checkoutId, amount, ...usual, ...more }, CALLER));
    return verdict.sent(GiftsRefused)[0]?.code ?? verdict.sent(GiftsReserved)[0]?.shares.map((share) => share.amount);
  }

  commit(checkoutId: string, ...amounts: number[]): Verdict {
    return this.when(commitGifts({ checkoutId, currency: 'USD', amounts }));
  }

  spend(checkoutId: string, code: string, amount: number): this {
    this.reserve(checkoutId, amount, [code]);
    this.commit(checkoutId, amount);
    return this;
  }
}
