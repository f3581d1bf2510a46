import { MoneyMoved, Notify } from '@holdfast/contracts';
import { MAX_AMOUNT } from '@holdfast/money';
import { GiftBench } from './gift-bench';
import { adjustCard, cashOutCard, changeExpiry, expireCard, loadCard, replaceCard, setFrozen } from './programme.rules';

const withCard = (terms = {}) => new GiftBench().issue('gc_a', 2001, terms);

describe('the gift card programme', () => {
  it('books each change once, under its funding, and tells webhooks the new balance', () => {
    const verdict = withCard({ funding: 'store_credit' }).when(adjustCard('gc_a', -503, 'Mistake'));
    expect(verdict.sent(MoneyMoved)).toEqual([
      {
        source: 'gc_a:2',
        currency: 'USD',
        movements: [{ kind: 'gift_adjusted', funding: 'store_credit', amount: -503 }],
      },
    ]);
    expect(verdict.sent(Notify)).toMatchObject([{ type: 'gift_card.updated', data: { id: 'gc_a', balance: 1498 } }]);
    expect(JSON.stringify(verdict.sent(Notify))).not.toContain('Hash');
  });

  it('never adjusts away or cashes out value that is held', () => {
    const bench = withCard();
    bench.reserve('chk_1', 1003, ['gc_a']);
    expect(bench.when(adjustCard('gc_a', -999, 'Too much')).refusal?.code).toBe('insufficient_funds');
    expect(bench.when(cashOutCard('gc_a')).events).toMatchObject([{ amount: 998 }]);
    expect(bench.when(cashOutCard('gc_a')).refusal?.code).toBe('insufficient_funds');
    expect(bench.card('gc_a')).toMatchObject({ balance: 1003, held: 1003 });
  });

  it('keeps paid value and promotional value apart', () => {
    const bench = withCard({ funding: 'promotional' });
    expect(bench.when(loadCard('gc_a', 5, 'purchased')).refusal?.code).toBe('funding_mismatch');
    expect(bench.when(cashOutCard('gc_a')).refusal?.code).toBe('not_cashable');
    expect(bench.when(loadCard('gc_a', 5, 'promotional')).refusal).toBeUndefined();
  });

  it('lets a frozen card be corrected and replaced, but not loaded or cashed out', () => {
    const bench = withCard();
    bench.when(setFrozen('gc_a', true));
    expect(bench.when(setFrozen('gc_a', true)).effects).toEqual([]);
    expect(bench.when(loadCard('gc_a', 5, 'purchased')).refusal?.code).toBe('gift_card_unusable');
    expect(bench.when(cashOutCard('gc_a')).refusal?.code).toBe('gift_card_unusable');
    bench.when(adjustCard('gc_a', 2, 'Goodwill'));
    bench.when(replaceCard('gc_a', 'gc_b', { codeHash: 'gc_b', last4: '' }));
    expect(bench.card('gc_b')).toMatchObject({ status: 'active', balance: 2003 });
    expect(bench.ledger).toEqual({ gift_issued: 2001, gift_adjusted: 2 });
  });

  it('replaces a card once, and keeps its old code taken', () => {
    const bench = withCard();
    expect(bench.when(replaceCard('gc_a', 'gc_b', { codeHash: 'gc_a', last4: '' })).refusal?.code).toBe('code_taken');
    bench.when(replaceCard('gc_a', 'gc_b', { codeHash: 'gc_b', last4: '' }));
    expect(bench.when(replaceCard('gc_a', 'gc_c', { codeHash: 'gc_c', last4: '' })).refusal).toMatchObject({
      code: 'gift_card_unusable',
      extra: { replacedBy: 'gc_b' },
    });
    expect(bench.reserve('chk_1', 1, ['gc_a'])).toBe('gift_card_unusable');
  });

  it('caps a balance', () => {
    expect(withCard().when(loadCard('gc_a', MAX_AMOUNT, 'purchased')).refusal?.code).toBe('balance_too_large');
  });

  it('expires a card only if it was given a date, and only once', () => {
    const bench = withCard();
    bench.nowMs += 100 * 365 * 86_400_000;
    expect(bench.when(expireCard('gc_a')).effects).toEqual([]);
    expect(bench.when(changeExpiry('gc_a', bench.timeIn(0))).refusal?.code).toBe('invalid_request');
    bench.when(changeExpiry('gc_a', bench.timeIn(1)));
    bench.nowMs += 1;
    expect(bench.when(expireCard('gc_a')).sent(Notify)).toMatchObject([{ type: 'gift_card.expired' }]);
    expect(bench.when(expireCard('gc_a')).effects).toEqual([]);
    expect(bench.ledger.gift_expired).toBe(2001);
  });
});
