import { GiftRefundSettled, SoldGiftsReclaimed } from '@holdfast/contracts';
import { GiftBench } from '../card/gift-bench';
import { expireCard, loadCard, replaceCard, setFrozen } from '../card/programme.rules';
import { commitGifts } from '../hold/hold.rules';
import { reclaimSoldGifts, settleRefund } from './refund.rules';

const refund = { refundId: 'ref_1', checkoutId: 'chk_1', currency: 'USD' };
const credit = settleRefund({ ...refund, shares: [{ giftCardId: 'gc_a', amount: 33 }] });
const replace = replaceCard('gc_a', 'gc_b', { codeHash: 'gc_b', last4: '' });

describe('a refund to a gift card', () => {
  const spent = () => {
    const bench = new GiftBench();
    return bench.issue('gc_a', 100, { expiresAt: bench.timeIn(1000) }).spend('chk_1', 'gc_a', 33);
  };

  it('credits once, however often it comes', () => {
    const bench = spent();
    bench.when(credit);
    expect(bench.when(credit).sent(GiftRefundSettled)).toHaveLength(1);
    expect(bench.card('gc_a').balance).toBe(100);
    expect(bench.ledger.gift_refunded).toBe(33);
  });

  it('reaches the replacement of a lost card', () => {
    const bench = spent();
    [replace, credit].forEach((command) => bench.when(command));
    expect(bench.card('gc_a').balance).toBe(0);
    expect(bench.reserve('chk_2', 999, ['gc_b'])).toEqual([100]);
  });

  it('waits on a frozen card until that is unfrozen', () => {
    const bench = spent();
    [setFrozen('gc_a', true), credit].forEach((command) => bench.when(command));
    expect(bench.card('gc_a')).toMatchObject({ status: 'frozen', balance: 100 });
  });

  it.each(['booked', 'not booked yet'])('reopens an expired card whose breakage is %s', (state) => {
    const bench = spent();
    bench.nowMs += 1000;
    if (state === 'booked') bench.when(expireCard('gc_a'));
    [credit, expireCard('gc_a')].forEach((command) => bench.when(command));
    expect(bench.reserve('chk_2', 999, ['gc_a'])).toEqual([33]);
    expect(bench.ledger.gift_expired).toBe(67);
    expect(new Set(bench.sources).size).toBe(bench.sources.length);
  });
});

describe('refunding the sale of a gift card', () => {
  const cards = [{ giftCardId: 'gc_a', amount: 5003 }];
  const sold = () => {
    const bench = new GiftBench();
    const sale = commitGifts({ ...refund, amounts: [], sold: [{ ...cards[0], codeHash: 'gc_a', last4: '' }] });
    [sale, sale].forEach((command) => bench.when(command));
    return bench.spend('chk_2', 'gc_a', 1001);
  };
  const reclaim = (bench, amount, refundId = 'ref_1') =>
    bench.when(reclaimSoldGifts({ ...refund, refundId, amount, cards })).sent(SoldGiftsReclaimed)[0];

  it('gives back no more than is unspent, and takes that off the card first', () => {
    const bench = sold();
    expect(reclaim(bench, 4003, 'ref_0')).toEqual({ refundId: 'ref_0', held: undefined, available: 4002 });
    expect(reclaim(bench, 4002).held).toEqual([4002]);
    expect(bench.reserve('chk_3', 1, ['gc_a'])).toEqual([0]);
    bench.when(settleRefund({ ...refund, shares: [], reclaim: [4002] }));
    expect(bench.card('gc_a').balance).toBe(0);
    expect(bench.ledger).toEqual({ gift_sold: 5003, gift_redeemed: 1001, gift_sale_refunded: 4002 });
  });

  it('takes no more than the price from a card that was loaded since', () => {
    const bench = sold();
    bench.when(loadCard('gc_a', 9000, 'purchased'));
    expect(reclaim(bench, 5004).available).toBe(5003);
  });

  it('follows a replacement, and frees the value if the refund fails', () => {
    const bench = sold();
    bench.when(replace);
    expect(reclaim(bench, 4002).held).toEqual([4002]);
    bench.when(settleRefund({ ...refund, shares: [] }));
    expect(bench.card('gc_b')).toMatchObject({ available: 4002, held: 0 });
  });

  it('holds nothing for a refund that is settled already', () => {
    const bench = sold();
    bench.when(settleRefund({ ...refund, shares: [] }));
    expect(reclaim(bench, 1).held).toBeUndefined();
    expect(bench.card('gc_a').held).toBe(0);
  });
});
