import { MAX_PROBES, newBreaker, OPEN_MS, withProbe, withResult } from './breaker.rules';

function after(breaker, count, isAnswered, nowMs = 0) {
  for (let call = 0; call < count; call++) breaker = withResult(breaker, breaker.generation, isAnswered, nowMs);
  return breaker;
}
const opened = after(newBreaker(0), 6, false);

it('opens once enough recent calls, and half of them, went unanswered', () => {
  expect([after(newBreaker(0), 5, false).state, opened.state]).toEqual(['closed', 'open']);
  const busy = after(newBreaker(0), 20, true);
  expect([after(busy, 19, false).state, after(busy, 20, false).state]).toEqual(['closed', 'open']);
});

it('forgets calls that have slid out of its window', () => {
  expect(after(after(newBreaker(0), 5, false), 5, false, 6000).state).toBe('closed');
  expect(after(after(newBreaker(0), 1000, true), 6, false, 6000).state).toBe('open');
});

it('rests, and then lets out a capped number of probes', () => {
  expect([withProbe(newBreaker(0), 1e6), withProbe(opened, OPEN_MS - 1)]).toEqual([undefined, undefined]);
  let breaker = opened;
  for (let probe = 0; probe < MAX_PROBES; probe++) breaker = withProbe(breaker, OPEN_MS);
  expect([breaker.state, withProbe(breaker, 1e6)]).toEqual(['half_open', undefined]);
  expect([after(breaker, 1, true).state, after(breaker, 1, false).state]).toEqual(['closed', 'open']);
});

it('is not moved by a result from an earlier generation', () => {
  const probing = withProbe(opened, OPEN_MS);
  expect(withResult(probing, 0, true, OPEN_MS)).toBe(probing);
  let closed = after(probing, 1, true);
  for (let late = 0; late < 20; late++) closed = withResult(closed, 0, false, OPEN_MS);
  expect(closed.state).toBe('closed');
});
