import fc from 'fast-check';
import { disagreements, type FactSource } from './compare';

type Row = { value: string | null; version?: number; isBusy?: boolean };

class Service implements FactSource {
  reads = 0;
  beforeRead = (_read: number) => {};
  constructor(readonly rows: Record<string, Row>) {}

  async page(first: string, last: string, limit: number) {
    const keys = Object.keys(this.rows).filter((key) => key >= first && key <= last);
    return keys
      .sort()
      .slice(0, limit)
      .map((key) => [key, this.rows[key]!.value] as const);
  }

  async versioned(keys: readonly string[]) {
    this.beforeRead(++this.reads);
    return keys.map((key) => ({ key, value: null, version: 0, isBusy: false, ...this.rows[key] }));
  }
}

async function compare(left: Service, right: Service, limit?: number) {
  const found = [];
  for await (const disagreement of disagreements(left, right, limit)) found.push(disagreement);
  return found;
}

describe('comparing two services', () => {
  it('finds each difference once, whatever the page size and whichever side has more', async () => {
    const key = fc.integer({ min: 10, max: 40 }).map((number) => `k${number}`);
    const rows = fc.dictionary(key, fc.record({ value: fc.constantFrom('a', 'b', null) }));
    await fc.assert(
      fc.property(rows, rows, fc.integer({ min: 1, max: 6 }), async (left, right, limit) => {
        const differing = Object.keys({ ...left, ...right }).filter(
          (key) => (left[key]?.value ?? null) !== (right[key]?.value ?? null),
        );
        const found = await compare(new Service(left), new Service(right), limit);
        expect(found.map(({ key }) => key).sort()).toEqual(differing.sort());
      }),
      { seed: 1, numRuns: 300 },
    );
  });

  it('excuses only the operations that are in flight', async () => {
    const left = new Service({ a: { value: '1', isBusy: true }, b: { value: '2' }, c: { value: '3' } });
    const right = new Service({ b: { value: '0', isBusy: true }, c: { value: '4' } });
    expect(await compare(left, right)).toEqual([{ key: 'c', left: '3', right: '4' }]);
  });

  it('accepts a receiver that has caught up by the second reading', async () => {
    const right = new Service({});
    right.beforeRead = () => (right.rows.a = { value: '1' });
    expect(await compare(new Service({ a: { value: '1' } }), right)).toEqual([]);
  });

  it('does not compare readings from different versions', async () => {
    const left = new Service({ a: { value: '1', version: 1 } });
    const right = new Service({});
    right.beforeRead = () => (left.rows.a = right.rows.a = { value: '2', version: 2 });
    expect(await compare(left, right)).toEqual([]);
  });
});
