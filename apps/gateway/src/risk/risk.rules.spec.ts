import { RuleBench } from '@holdfast/rules';
import { builtInScore } from './risk.rules';
import { countPayment } from './velocity.rules';

it('counts velocity over a sliding minute, leaving out what it refused', () => {
  const bench = new RuleBench();
  const earlier = [0, 30_000, 29_999, 1, 1].map((pauseMs) => {
    bench.nowMs += pauseMs;
    const { earlierPayments, effects } = countPayment(bench.streams, 'ada', 101, { velocityLimit: 2 }, bench.nowMs);
    bench.given(...effects);
    return earlierPayments;
  });
  expect(earlier).toEqual([0, 1, 2, 1, 2]);
});

it.each([
  [{ amount: 1003, shopperId: 'ada', earlierPayments: 0 }, 0],
  [{ amount: 50_001, earlierPayments: 1 }, 40],
  [{ amount: 200_000, earlierPayments: 9 }, 100],
])('scores %j as %i', (subject, score) => expect(builtInScore(subject)).toBe(score));
