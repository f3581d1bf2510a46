import { BreakerChanged, EVERY_STORE, Heartbeat, LiveEvents } from '@holdfast/contracts';
import { LiveFeed } from '@holdfast/service-host';
import { EventEmitter } from 'node:events';
import { Writable } from 'node:stream';
import { FRAMES_KEPT } from './channel';
import { Hub, LINGER_MS } from './hub';
import { Viewer } from './viewer';

class MemoryBus {
  readonly topics = new EventEmitter();
  sent = 0;
  isLosing = false;

  broadcast({ topic }, data) {
    this.sent++;
    if (!this.isLosing) this.topics.emit(topic, data);
  }

  listen({ topic }, receive) {
    this.topics.on(topic, receive);
    return () => void this.topics.off(topic, receive);
  }
}

let bus: MemoryBus;
let hub: Hub;
let feed: LiveFeed;

function commit(storeId: string, count = 1, to = feed) {
  const traceparent = `00-${'a'.repeat(32)}-${'b'.repeat(16)}-01`;
  const event = {
    type: 'Paid',
    store_id: storeId,
    time: new Date().toISOString(),
    traceparent,
    data: { token: 'tok_1' },
  };
  to.offer(Array(count).fill(event));
}

function watch(storeId: string, { role = 'owner', after = undefined, isStalled = false } = {}) {
  let [text, resume] = ['', undefined];
  const connection = new Writable({
    write(chunk, _encoding, done) {
      text += chunk;
      if (isStalled) resume = done;
      else done();
    },
  });
  const leave = hub.join(storeId, new Viewer(role as 'owner', connection), after);
  const frames = () =>
    text
      .split('\n\n')
      .slice(0, -1)
      .map((frame) => Object.fromEntries(frame.split('\n').map((line) => line.split(/: (.*)/))));
  return {
    leave,
    connection,
    named: (name?: string) =>
      frames()
        .filter(({ event }) => event === name)
        .map(({ data }) => JSON.parse(data)),
    lastId: () => frames().findLast(({ id }) => id).id,
    catchUp: () => ((isStalled = false), resume()),
  };
}

beforeEach(() => {
  jest.useFakeTimers({ doNotFake: ['nextTick', 'setImmediate'] });
  bus = new MemoryBus();
  [hub, feed] = [new Hub(bus), new LiveFeed('checkout', bus)];
  jest.advanceTimersByTime(5000);
});
afterEach(() => jest.useRealTimers());

it("shows a store its own events and no other store's", () => {
  const [own, admin] = [watch('sto_a'), watch(EVERY_STORE, { role: 'admin' })];
  commit('sto_a');
  commit('sto_b');
  expect(own.named().map(({ storeId, data }) => [storeId, data])).toEqual([['sto_a', {}]]);
  expect(admin.named()).toHaveLength(2);
});

it('keeps breakers and heartbeats for the admin, and the books from tills', () => {
  const reconcile = new LiveFeed('reconcile', bus);
  const viewers = ['admin', 'viewer', 'till'].map((role) => watch('sto_a', { role }));
  bus.broadcast(BreakerChanged, { bankId: 'bnk_default', state: 'open' });
  bus.broadcast(Heartbeat, { service: 'bank', instance: 'b', sequence: 0, uptimeMs: 9000 });
  commit('sto_a', 1, reconcile);
  const seen = viewers.map(({ named }) => [named('breaker').length, named('heartbeat').length, named().length]);
  expect(seen).toEqual([
    [1, 1, 1],
    [0, 0, 1],
    [0, 0, 0],
  ]);
});

it('sends nothing for stores that nobody watches', () => {
  commit('sto_a');
  expect(bus.sent).toBe(0);
  const viewer = watch('sto_a');
  bus.sent = 0;
  commit('sto_b');
  expect(bus.sent).toBe(0);

  viewer.leave();
  jest.advanceTimersByTime(LINGER_MS + 5000);
  bus.sent = 0;
  commit('sto_a');
  expect([bus.sent, jest.getTimerCount(), bus.topics.listenerCount(LiveEvents.topic)]).toEqual([0, 0, 0]);
});

it('resumes with exactly what was missed', () => {
  const first = watch('sto_a');
  commit('sto_a', 2);
  first.leave();
  jest.advanceTimersByTime(10_000);
  commit('sto_a', 3);
  const second = watch('sto_a', { after: first.lastId() });
  expect([second.named().length, second.named('reset')]).toEqual([3, []]);
});

it.each([
  ['after too long', () => jest.advanceTimersByTime(LINGER_MS + 2000)],
  ['on another replica', () => (hub = new Hub(bus))],
  [
    'after too many events',
    () => {
      for (let count = 0; count <= FRAMES_KEPT; count += 100) {
        commit('sto_a', 100);
        jest.advanceTimersByTime(1000);
      }
    },
  ],
])('says that it cannot resume %s', (_when, meanwhile) => {
  const first = watch('sto_a');
  first.leave();
  meanwhile();
  const second = watch('sto_a', { after: first.lastId() });
  expect([second.named(), second.named('reset')]).toEqual([[], [{ reason: 'cannot_resume' }]]);
});

it('counts what it skips under load, and leaves room for a quiet store', () => {
  const [busy, quiet] = [watch('sto_a'), watch('sto_b')];
  commit('sto_a', 5000);
  commit('sto_b');
  jest.advanceTimersByTime(1000);
  expect([busy.named().length, busy.named('skipped')]).toEqual([300, [{ count: 4700 }]]);
  expect([quiet.named().length, quiet.named('skipped')]).toEqual([1, []]);
});

it('holds little for a stalled reader, and then says how much it dropped', async () => {
  const stalled = watch('sto_a', { isStalled: true });
  for (let second = 0; second < 30; second++) {
    commit('sto_a', 300);
    jest.advanceTimersByTime(1000);
  }
  expect(stalled.connection.writableLength).toBeLessThan(300_000);
  stalled.catchUp();
  await new Promise(setImmediate);
  expect(stalled.named().length + stalled.named('skipped')[0].count).toBe(9000);
});

it.each([0, 10_000])('resets when the bus was away for %i ms and lost an event', (awayMs) => {
  const viewer = watch('sto_a');
  bus.isLosing = true;
  jest.advanceTimersByTime(awayMs);
  commit('sto_a');
  bus.isLosing = false;
  jest.advanceTimersByTime(3000);
  expect(viewer.named('reset')).toEqual([{ reason: 'feed_interrupted' }]);
});

it('resets once when a service has restarted', () => {
  const viewer = watch('sto_a');
  jest.advanceTimersByTime(5000);
  for (const uptimeMs of [500, 1500])
    bus.broadcast(Heartbeat, { service: 'bank', instance: 'new', sequence: 0, uptimeMs });
  expect(viewer.named('reset')).toHaveLength(1);
});
