import { Lanes, REQUESTS_PER_ENDPOINT } from './lanes';

beforeEach(() => jest.useFakeTimers());
afterEach(() => jest.useRealTimers());

const taking = (ms: number) => () => new Promise((resolve) => setTimeout(resolve, ms, 'sent'));

it('holds few jobs for a slow endpoint, and serves the others meanwhile', async () => {
  const lanes = new Lanes();
  let held = 0;
  const sendSlowly = () => (held++, lanes.run('slow', taking(10_000)).finally(() => held--));
  Array.from({ length: 300 }, sendSlowly);
  await jest.advanceTimersByTimeAsync(2500);
  Array.from({ length: 300 }, sendSlowly);
  await jest.advanceTimersByTimeAsync(0);
  expect(held).toBe(REQUESTS_PER_ENDPOINT);
  expect(await lanes.run('quick', async () => 'sent')).toBe('sent');
});

it('lets a burst for a quick endpoint wait its turn', async () => {
  const lanes = new Lanes();
  const results = Promise.all(Array.from({ length: 500 }, () => lanes.run('quick', taking(10))));
  await jest.advanceTimersByTimeAsync(400);
  expect(new Set(await results)).toEqual(new Set(['sent']));
});

it('gets its places back from tasks that throw', async () => {
  const lanes = new Lanes();
  for (let index = 0; index <= REQUESTS_PER_ENDPOINT; index++)
    await expect(lanes.run('broken', () => Promise.reject(new Error('no')))).rejects.toThrow('no');
});

it("books room for what it turns away at the endpoint's own pace", async () => {
  const lanes = new Lanes();
  expect(lanes.book('idle')).toBe(0);
  void lanes.run('slow', taking(10_000));
  await jest.advanceTimersByTimeAsync(100 * REQUESTS_PER_ENDPOINT);
  expect([lanes.book('slow'), lanes.book('slow'), lanes.book('slow')]).toEqual([100, 200, 300]);
});
