import { GiftsCommitted, GiftsLost, GiftsPinned, GiftsReleased } from '@holdfast/contracts';
import fc from 'fast-check';
import { GiftBench, HOLD_MS } from '../card/gift-bench';
import { expireCard, replaceCard, setFrozen } from '../card/programme.rules';
import { divide } from './division.rules';
import { commitGifts, expireHold, pinGifts, releaseGifts } from './hold.rules';

describe('reserving', () => {
  it.each([
    [1003, [1507], [1003]],
    [2178, [1001], [1001]],
    [10007, [2503, 0], [2503, 0]],
    [3001, [2503, 2503, 2503], [2503, 498, 0]],
  ])('takes a total of %d from cards of %j as %j', (total, balances, shares) => {
    const bench = new GiftBench();
    const codes = balances.map((_, index) => `gc_${index}`);
    codes.forEach((code, index) => bench.issue(code, balances[index]));
    expect(bench.reserve('chk_1', total, codes)).toEqual(shares);
    expect(codes.map((code) => bench.card(code).held)).toEqual(shares);
    expect(bench.commit('chk_1', ...shares).sent(GiftsCommitted)).toHaveLength(1);
    expect(codes.map((code) => bench.card(code).balance)).toEqual(balances.map((had, index) => had - shares[index]));
  });

  it("leaves a card's own stream alone", () => {
    const bench = new GiftBench().issue('gc_a', 1003);
    bench.reserve('chk_1', 7, ['gc_a']);
    expect(bench.commit('chk_1', 7).events).toEqual([{ type: 'GiftValueTaken', amounts: [7] }]);
  });

  it('does not give held value to a second checkout', () => {
    const bench = new GiftBench().issue('gc_a', 1003);
    expect(bench.reserve('chk_1', 1003, ['gc_a'], { card: undefined })).toEqual([1003]);
    expect(bench.reserve('chk_2', 1003, ['gc_a'], { card: undefined })).toBe('insufficient_tender');
  });

  it('holds on all cards or on none', () => {
    const bench = new GiftBench().issue('gc_a', 2001).issue('gc_frozen', 5);
    bench.when(setFrozen('gc_frozen', true));
    expect(bench.reserve('chk_1', 5003, ['gc_a', 'gc_frozen'])).toBe('gift_card_unusable');
    expect(bench.reserve('chk_2', 5003, ['gc_a', 'gc_none'])).toBe('gift_card_not_found');
    expect(bench.reserve('chk_3', 5003, ['gc_a'], { card: undefined })).toBe('insufficient_tender');
    expect(bench.reserve('chk_4', 5003, [], { tenders: [{ codeHash: 'gc_a', amount: 2002 }] })).toBe(
      'insufficient_funds',
    );
    expect(bench.card('gc_a')).toMatchObject({ available: 2001, held: 0 });
  });

  it('refuses a card past its date, before its breakage is booked', () => {
    const bench = new GiftBench();
    bench.issue('gc_a', 2001, { expiresAt: bench.timeIn(1) }).nowMs += 1;
    expect(bench.reserve('chk_1', 1, ['gc_a'])).toBe('gift_card_unusable');
  });

  it('leaves room for a later exact amount, and for the least that a bank card can pay', () => {
    expect(divide(3000, [{ available: 5000 }, { available: 1000, exactly: 999 }])).toEqual([2001, 999]);
    expect(divide(1003, [{ available: 1000 }], { base: 0, minimum: 50 })).toEqual([953]);
    expect(divide(1003, [{ available: 2000 }], { base: 0, minimum: 50 })).toEqual([1003]);
    expect(divide(1003, [{ available: 1000, exactly: 1000 }], { base: 0, minimum: 50 })).toMatchObject({
      code: 'amount_too_small',
    });
  });

  it('never takes more than a card has, or leaves the bank card a charge under its minimum', async () => {
    const offer = fc.record({ available: fc.nat(300), exactly: fc.option(fc.nat(100), { nil: undefined, freq: 2 }) });
    const card = fc.option(fc.record({ base: fc.nat(60), minimum: fc.nat(60) }), { nil: undefined });
    const property = fc.property(fc.nat(600), fc.array(offer, { maxLength: 4 }), card, (amount, offers, card) => {
      const shares = divide(amount, offers, card);
      if (!Array.isArray(shares)) return;
      shares.forEach((share, index) => {
        expect(share).toBe(offers[index].exactly ?? share);
        expect(share >= 0 && share <= offers[index].available).toBe(true);
      });
      const rest = amount - shares.reduce((a, b) => a + b, 0);
      expect(card ? rest >= 0 && (card.base + rest === 0 || card.base + rest >= card.minimum) : rest === 0).toBe(true);
    });
    await fc.assert(property, { seed: 4, numRuns: 1000 });
  });
});

describe('ending a hold', () => {
  const held = () => {
    const bench = new GiftBench().issue('gc_a', 2001);
    bench.reserve('chk_1', 1003, ['gc_a']);
    return bench;
  };
  const expired = () => {
    const bench = held();
    bench.nowMs += HOLD_MS;
    bench.when(expireHold('chk_1'));
    return bench;
  };

  it('frees what a partial commit leaves', () => {
    const bench = held();
    bench.commit('chk_1', 333);
    expect(bench.card('gc_a')).toMatchObject({ available: 1668, held: 0 });
    expect(bench.ledger.gift_redeemed).toBe(333);
  });

  it('refuses a reserve that its release overtook', () => {
    const bench = new GiftBench().issue('gc_a', 2001);
    expect(bench.when(releaseGifts('chk_1')).sent(GiftsReleased)).toHaveLength(1);
    expect(bench.reserve('chk_1', 1003, ['gc_a'])).toBe('gift_card_unusable');
    expect(bench.card('gc_a').held).toBe(0);
  });

  it('expires only when due, and never once pinned', () => {
    const bench = held();
    expect(bench.when(expireHold('chk_1')).events).toEqual([]);
    expect(bench.when(pinGifts('chk_1')).sent(GiftsPinned)).toHaveLength(1);
    bench.nowMs += HOLD_MS;
    expect(bench.when(expireHold('chk_1')).events).toEqual([]);
    expect(expired().card('gc_a')).toMatchObject({ available: 2001, held: 0 });
  });

  it('takes the value again after expiry, if it is still there', () => {
    const bench = expired().spend('chk_2', 'gc_a', 998);
    expect(bench.commit('chk_1', 1003).sent(GiftsCommitted)).toHaveLength(1);
    expect(bench.card('gc_a')).toMatchObject({ available: 0, held: 0 });
  });

  it('reports an expired hold as lost once its value is gone, and sells nothing', () => {
    const bench = expired();
    bench.reserve('chk_2', 999, ['gc_a']);
    const sold = [{ giftCardId: 'gc_new', amount: 5, codeHash: 'gc_new', last4: '' }];
    const commit = commitGifts({ checkoutId: 'chk_1', currency: 'USD', amounts: [1003], sold });
    expect(bench.when(commit).sent(GiftsLost)).toHaveLength(1);
    bench.when(releaseGifts('chk_2'));
    expect(bench.when(commit).sent(GiftsLost)).toHaveLength(1);
    expect(bench.ledger).toEqual({ gift_issued: 2001 });
  });

  it('does not take value again from a card that was frozen meanwhile', () => {
    const bench = expired();
    bench.when(setFrozen('gc_a', true));
    expect(bench.when(pinGifts('chk_1')).sent(GiftsLost)).toHaveLength(1);
  });

  it('sends freed value on to the replacement of its card', () => {
    const bench = held();
    bench.when(replaceCard('gc_a', 'gc_b', { codeHash: 'gc_b', last4: '' }));
    bench.when(replaceCard('gc_b', 'gc_c', { codeHash: 'gc_c', last4: '' }));
    bench.commit('chk_1', 3);
    expect(['gc_a', 'gc_b', 'gc_c'].map((id) => bench.card(id).balance)).toEqual([0, 0, 1998]);
  });

  it('books freed value as breakage if its card has expired', () => {
    const bench = new GiftBench();
    bench.issue('gc_a', 2001, { expiresAt: bench.timeIn(1) }).reserve('chk_1', 1003, ['gc_a']);
    bench.nowMs += 1;
    bench.when(expireCard('gc_a'));
    expect(bench.ledger.gift_expired).toBe(998);
    bench.commit('chk_1', 3);
    expect(bench.ledger).toEqual({ gift_issued: 2001, gift_expired: 1998, gift_redeemed: 3 });
    expect(bench.card('gc_a').balance).toBe(0);
  });

  it('takes value at most once, however its messages repeat and in whatever order', async () => {
    const steps = {
      reserve: (bench) => bench.reserve('chk_1', 1003, ['gc_a']),
      pin: (bench) => bench.when(pinGifts('chk_1')),
      commit: (bench) => bench.commit('chk_1', 701),
      release: (bench) => bench.when(releaseGifts('chk_1')),
      expire: (bench) => Object.assign(bench, { nowMs: bench.nowMs + HOLD_MS }).when(expireHold('chk_1')),
    };
    const property = fc.property(fc.array(fc.constantFrom(...Object.keys(steps)), { maxLength: 10 }), (names) => {
      const bench = new GiftBench().issue('gc_a', 5003);
      for (const name of [...names, 'release', ...names]) steps[name](bench);
      const taken = bench.ledger.gift_redeemed ?? 0;
      expect([0, 701]).toContain(taken);
      expect(bench.card('gc_a')).toMatchObject({ available: 5003 - taken, held: 0 });
    });
    await fc.assert(property, { seed: 3, numRuns: 500 });
  });
});
