import { RuleBench } from '@holdfast/rules';
import { defer, Deliveries, dropIfUnwanted, notify, recordAttempt, redeliver, RETRY_FOR_MS } from './delivery.rules';
import {
  addEndpoint,
  changeEndpoint,
  findEndpoint,
  MAX_ENDPOINTS,
  removeEndpoint,
  rotateSecret,
  signingSecretsOf,
} from './endpoint.rules';

const STORE = 'sto_test';
const URL = 'https://shop.test/hook';
const BODY = { type: 'checkout.completed', timestamp: '2027-01-01T00:00:00.000Z', data: { id: 'chk_1' } };
const ORDER = { storeId: STORE, deliveryId: 'whd_1', endpointId: 'whe_a' };

let bench: RuleBench;
let made: number;

const add = (id: string, settings = {}) =>
  bench.when(
    addEndpoint(STORE, id, { url: URL, events: null, description: null, enabled: true, ...settings }, 'first'),
  );
const announce = () => bench.when(notify(STORE, BODY, () => ({ deliveryId: `whd_${++made}`, webhookId: 'msg_1' })));
const delivery = () => bench.streams.get(Deliveries, 'whd_1');
const jobsOf = ({ effects }) => effects.filter(({ kind }) => kind === 'schedule');
const answer = (responseStatus: number, extra = {}) => {
  const attempt = { startedAt: new Date(bench.nowMs).toISOString(), durationMs: 5, responseStatus };
  return bench.when(recordAttempt(ORDER, { url: URL, attempt, ...extra }, 0.5));
};

beforeEach(() => {
  [bench, made] = [new RuleBench(), 0];
});

describe('a notice', () => {
  it('costs nothing in a store without endpoints', () => {
    expect(announce().effects).toEqual([]);
    expect(made).toBe(0);
  });

  it('goes to each enabled endpoint that takes its type', () => {
    add('whe_a');
    add('whe_b', { events: ['refund.failed'] });
    add('whe_c', { events: ['checkout.completed'] });
    add('whe_d', { enabled: false });
    expect(jobsOf(announce()).map(({ payload }) => payload.endpointId)).toEqual(['whe_c', 'whe_a']);
  });

  it('is queued once however often it repeats', () => {
    add('whe_a');
    expect(announce().events).toHaveLength(1);
    expect(announce().effects).toEqual([]);
  });
});

describe('a delivery', () => {
  beforeEach(() => {
    add('whe_a');
    announce();
  });

  it('is retried with growing pauses for three days, and then fails', () => {
    const startMs = bench.nowMs;
    const pauses = [];
    for (let job; (job = jobsOf(answer(500))[0]); bench.nowMs = job.dueAtMs) pauses.push(job.dueAtMs - bench.nowMs);
    expect(pauses.slice(0, 4)).toEqual([1000, 4000, 15_000, 60_000]);
    expect(pauses.slice(0, -1)).toEqual(pauses.slice(0, -1).toSorted((a, b) => a - b));
    expect(bench.nowMs - startMs).toBe(RETRY_FOR_MS);
    expect(delivery()).toMatchObject({
      status: 'failed',
      failureReason: 'retries_exhausted',
      attemptCount: pauses.length + 1,
    });
  });

  it.each([
    [204, 'succeeded'],
    [302, 'pending'],
    [404, 'pending'],
  ])('that gets %i is %s', (responseStatus, status) => {
    answer(responseStatus);
    expect(delivery().status).toBe(status);
  });

  it('waits as long as Retry-After asks, up to six hours', () => {
    expect(jobsOf(answer(429, { retryAfterMs: 90_000 }))[0].dueAtMs).toBe(bench.nowMs + 90_000);
    bench.nowMs++;
    expect(jobsOf(answer(429, { retryAfterMs: Infinity }))[0].dueAtMs).toBe(bench.nowMs + 6 * 3_600_000);
  });

  it('records an attempt once, and stays delivered when a late attempt fails', () => {
    answer(200);
    expect(answer(200).effects).toEqual([]);
    bench.nowMs++;
    expect(jobsOf(answer(500))).toEqual([]);
    expect(delivery()).toMatchObject({ status: 'succeeded', attemptCount: 2 });
  });

  it('disables an endpoint that answers 410, unless its URL has changed since', () => {
    answer(410, { url: 'https://old.test' });
    expect(findEndpoint(bench.streams, STORE, 'whe_a').enabled).toBe(true);
    bench.nowMs++;
    answer(410);
    expect(delivery()).toMatchObject({ status: 'failed', failureReason: 'endpoint_disabled' });
    expect(bench.when(redeliver(STORE, 'whd_1')).refusal.code).toBe('endpoint_disabled');
  });

  it('gets three more days under the same id when it is asked for again', () => {
    bench.nowMs += RETRY_FOR_MS;
    answer(500);
    bench.nowMs++;
    expect(jobsOf(bench.when(redeliver(STORE, 'whd_1')))).toHaveLength(1);
    expect(jobsOf(answer(500))[0].dueAtMs).toBe(bench.nowMs + 1000);
    expect(delivery()).toMatchObject({ status: 'pending', webhookId: 'msg_1', failureReason: undefined });
  });

  it.each([
    ['endpoint_deleted', removeEndpoint(STORE, 'whe_a')],
    ['endpoint_disabled', changeEndpoint(STORE, 'whe_a', { enabled: false })],
  ])('ends with %s', (failureReason, command) => {
    expect(bench.when(dropIfUnwanted(ORDER)).effects).toEqual([]);
    bench.when(command);
    bench.when(dropIfUnwanted(ORDER));
    expect(delivery()).toMatchObject({ status: 'failed', failureReason });
  });

  it('backs off without an attempt while its endpoint is busy, but not for ever', () => {
    const verdict = bench.when(defer({ ...ORDER, deferrals: 3 }, Infinity, 0.5));
    expect(verdict.effects).toMatchObject([{ dueAtMs: bench.nowMs + 8000, payload: { deferrals: 4 } }]);
    const forQuickEndpoint = bench.when(defer({ ...ORDER, deferrals: 3 }, 250, 0.5));
    expect(forQuickEndpoint.effects).toMatchObject([{ dueAtMs: bench.nowMs + 1250 }]);
    bench.nowMs += RETRY_FOR_MS;
    bench.when(defer(ORDER, 0, 0.5));
    expect(delivery()).toMatchObject({ status: 'failed', attemptCount: 0 });
  });
});

describe('an endpoint', () => {
  it('signs with both secrets until the overlap ends', () => {
    add('whe_a');
    bench.when(rotateSecret(STORE, 'whe_a', 'second', 60));
    const endpoint = findEndpoint(bench.streams, STORE, 'whe_a');
    expect(signingSecretsOf(endpoint, bench.nowMs + 59_999)).toEqual(['second', 'first']);
    expect(signingSecretsOf(endpoint, bench.nowMs + 60_000)).toEqual(['second']);
  });

  it('is refused past the limit', () => {
    for (let index = 0; index < MAX_ENDPOINTS; index++) expect(add(`whe_${index}`).refusal).toBeUndefined();
    expect(add('whe_more').refusal.code).toBe('too_many_endpoints');
  });
});
