import { Shoppers } from './shoppers';

jest.mock('node:timers/promises', () => ({ setTimeout: (ms) => new Promise((done) => setTimeout(done, ms)) }));
jest.useFakeTimers();

function openTown(isScenarioRunning = false) {
  const post = jest.fn(async () => ({}));
  const shop = { api: { post } };
  const town = { shops: { bakery: shop, books: shop, flowers: shop }, residents: [{ token: 'tok_1' }] };
  const sales = () => post.mock.calls.filter(([path]) => path === '/v1/checkouts').length;
  return { shoppers: new Shoppers(town, () => isScenarioRunning), sales };
}

test('shoppers come while someone watches, and stop when nobody does', async () => {
  const { shoppers, sales } = openTown();
  await jest.advanceTimersByTimeAsync(60_000);
  expect(sales()).toBe(0);

  // Ten watchers bring no more than one.
  for (let watcher = 0; watcher < 10; watcher++) shoppers.noticeWatcher();
  await jest.advanceTimersByTimeAsync(600_000);
  expect([2, 3]).toContain(sales());
  expect(jest.getTimerCount()).toBe(0);
});

test('shoppers stay home during a scenario', async () => {
  const { shoppers, sales } = openTown(true);
  shoppers.noticeWatcher();
  await jest.advanceTimersByTimeAsync(60_000);
  expect(sales()).toBe(0);
});
