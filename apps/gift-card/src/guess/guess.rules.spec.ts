import { CALLER, GiftBench } from '../card/gift-bench';
import { ALLOWANCES, attempt, lookUp } from './guess.rules';

function setUp() {
  const bench = new GiftBench()
    .issue('strong', 1003)
    .issue('short', 1003, { isGuessable: true })
    .issue('pinned', 1003, { isGuessable: true, pinHash: 'right' });
  const ask = (who: object, codeHash: string, pinHash?: string) => {
    const asker = { ...CALLER, ...who };
    const { outcome } = attempt(bench.streams, bench.nowMs, asker, { codeHash, pinHash });
    bench.when(lookUp(asker, { codeHash, pinHash }));
    return outcome;
  };
  const missesOf = (times: number, guess: (index: number) => string) =>
    Array.from({ length: times }, (_, index) => guess(index)).filter((outcome) => outcome === 'missed').length;
  return { bench, ask, missesOf };
}

const [mallory, alice] = [{ shopperId: 'mallory' }, { shopperId: 'alice' }];

describe('guessing codes', () => {
  it('stops one shopper, even with a right code, and no other', () => {
    const { bench, ask, missesOf } = setUp();
    expect(missesOf(1000, (index) => ask(mallory, `guess${index}`))).toBe(ALLOWANCES.shopper.burst);
    expect([ask(mallory, 'strong'), ask(mallory, 'short')]).toEqual(['throttled', 'throttled']);
    expect([ask(alice, 'short'), ask({}, 'short'), ask(alice, 'typo')]).toEqual(['found', 'found', 'missed']);
    bench.nowMs += ALLOWANCES.shopper.refillMs;
    expect(missesOf(5, (index) => ask(mallory, `guess${index}`))).toBe(1);
  });

  it('counts checkouts and look-ups together', () => {
    const { bench, ask } = setUp();
    for (let index = 0; index < ALLOWANCES.shopper.burst; index++)
      expect(bench.reserve(`chk_${index}`, 1, ['guess'], mallory)).toBe('gift_card_not_found');
    expect(bench.reserve('chk_last', 1, ['short'], mallory)).toBe('too_many_attempts');
    expect(ask(mallory, 'short')).toBe('throttled');
  });

  it.each([
    ['gives no name', () => ({}), ALLOWANCES.anonymous],
    ['keeps changing names', (index) => ({ shopperId: `name${index}` }), ALLOWANCES.named],
  ])('stops a guesser who %s, while strong codes and other keys go on', (_, who, { burst }) => {
    const { ask, missesOf } = setUp();
    expect(missesOf(400, (index) => ask(who(index), `guess${index}`))).toBe(burst);
    expect(ask(who(-1), 'short')).toBe('throttled');
    expect(ask(who(-1), 'strong')).toBe('found');
    expect(ask(who(-1), 'pinned', 'right')).toBe('found');
    expect(ask({ ...who(-1), keyId: 'key_till' }, 'short')).toBe('found');
  });

  it('treats a wrong or missing PIN as a wrong code, and limits the PINs tried on one code by anyone', () => {
    const { ask, missesOf } = setUp();
    expect(ask(alice, 'pinned')).toBe('missed');
    const tried = missesOf(50, (index) => ask({ shopperId: `name${index}` }, 'pinned', `pin${index}`));
    expect(tried).toBe(ALLOWANCES.pin.burst);
    expect(ask(mallory, 'pinned', 'right')).toBe('throttled');
  });
});
