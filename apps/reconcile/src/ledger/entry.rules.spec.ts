import { FUNDINGS, type MoneyMovedData, type Movement } from '@holdfast/contracts';
import { RuleBench } from '@holdfast/rules';
import fc from 'fast-check';
import { Entries, postMovements } from './entry.rules';
import { periodOf, periodsBefore } from './totals.rules';

const moved = (source: string, ...movements: Movement[]): MoneyMovedData => ({ source, currency: 'USD', movements });
const gift = (kind, amount, funding = 'purchased') => ({ kind, amount, funding }) as Movement;

function balancesAfter(messages: MoneyMovedData[]): Record<string, number> {
  const bench = new RuleBench();
  const balances: Record<string, number> = {};
  for (const event of messages.flatMap((message) => bench.when(postMovements(message)).events))
    for (const { account, amount } of event['postings']) balances[account] = (balances[account] ?? 0) + amount;
  return Object.fromEntries(Object.entries(balances).filter(([, balance]) => balance !== 0));
}

const story = (...movements: Movement[]) => movements.map((movement, index) => moved(`x_1:${index}`, movement));

describe('posting', () => {
  it('books a split sale', () => {
    expect(
      balancesAfter(
        story(gift('gift_issued', 2500), gift('gift_redeemed', 2011), { kind: 'card_captured', amount: 3026 }),
      ),
    ).toEqual({ gift_card_clearing: 2500, gift_card_liability: -489, processor_receivable: 3026, sales: -5037 });
  });

  it('books a sold gift card as a liability and not as a sale', () => {
    expect(balancesAfter(story({ kind: 'card_captured', amount: 5003 }, gift('gift_sold', 5003)))).toEqual({
      processor_receivable: 5003,
      gift_card_liability: -5003,
    });
  });

  it('keeps purchased, promotional and store-credit value apart', () => {
    const issued = FUNDINGS.map((funding, index) => gift('gift_issued', 101 + index, funding));
    expect(balancesAfter(story(...issued))).toMatchObject({
      gift_card_liability: -101,
      promotional_liability: -102,
      store_credit_liability: -103,
    });
  });

  it('earns breakage only on value that was not given away', () => {
    const promotion = [gift('gift_issued', 507, 'promotional'), gift('gift_expired', 507, 'promotional')];
    expect(balancesAfter(story(...promotion, gift('gift_imported', 303), gift('gift_expired', 303)))).toEqual({
      opening_balances: 303,
      breakage: -303,
    });
  });

  it('follows offline payments to collection, loss or refund', () => {
    const movements = story(
      { kind: 'offline_approved', amount: 1009 },
      { kind: 'offline_collected', amount: 501 },
      { kind: 'offline_lost', amount: 303 },
      { kind: 'offline_forgiven', amount: 104 },
    );
    expect(balancesAfter(movements)).toEqual({
      offline_receivable: 101,
      processor_receivable: 501,
      offline_losses: 303,
      sales: -905,
    });
  });

  it('owes the shopper a reversal that the bank refused', () => {
    expect(
      balancesAfter(story({ kind: 'card_captured', amount: 707 }, { kind: 'card_reversal_refused', amount: 707 })),
    ).toEqual({ processor_receivable: 707, refunds_owed: -707 });
  });

  it('posts a source once, however often and in whatever order it arrives', async () => {
    const messages = story(
      gift('gift_issued', 2500),
      gift('gift_adjusted', -13),
      gift('gift_redeemed', 2011),
      gift('gift_refunded', 33),
      { kind: 'card_captured', amount: 3026 },
      { kind: 'card_refunded', amount: 67 },
    );
    const repeated = [...messages, ...messages];
    await fc.assert(
      fc.property(fc.shuffledSubarray(repeated, { minLength: repeated.length }), (arrivals) => {
        expect(balancesAfter(arrivals)).toEqual(balancesAfter(messages));
      }),
      { seed: 1 },
    );
  });

  it('posts nothing for movements of nothing', () => {
    const bench = new RuleBench();
    bench.when(postMovements(moved('x_1:0', gift('gift_redeemed', 0))));
    expect(bench.streams.get(Entries, 'x_1:0')).toBeUndefined();
  });

  it('names a kind of movement that it does not know', () => {
    expect(() => postMovements(moved('x_1:0', { kind: 'tip', amount: 1 } as never))).toThrow('of kind tip');
  });
});

describe('periods', () => {
  it('count each earlier instant once, and no later one', async () => {
    const distance = fc.tuple(fc.integer({ min: -4, max: 4 }), fc.nat(32)).map(([steps, bits]) => steps * 2 ** bits);
    await fc.assert(
      fc.property(distance, distance, fc.integer({ min: -1, max: 1 }), (a, b, nudge) => {
        const endMs = 3300 * 2 ** 29 + a + nudge;
        const timeMs = endMs + b;
        const { ranges, restFromMs } = periodsBefore(endMs);
        const holding = ranges.filter(
          ({ bits, first, end }) => periodOf(timeMs, bits) >= first && periodOf(timeMs, bits) < end,
        );
        const inRest = timeMs >= restFromMs && timeMs < endMs;
        expect(holding.length + Number(inRest)).toBe(Number(timeMs < endMs));
      }),
      { seed: 1, numRuns: 1000 },
    );
  });
});
