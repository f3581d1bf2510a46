import { SERVICES } from '@holdfast/contracts';
import { splitOrder, useStack } from '@holdfast/testing';
import { readFileSync } from 'node:fs';

const stack = useStack();
const rules = readFileSync('deploy/alerts.yml', 'utf8');
const runbook = readFileSync('docs/monitoring.md', 'utf8');
const namesIn = (text: string) => text.match(/\bholdfast_\w+/g)!.map((name) => name.replace(/_(count|bucket)$/, ''));

describe('monitoring', () => {
  it('alerts on, and documents, only metrics that the services expose', async () => {
    const exposed = (await Promise.all(SERVICES.map((service) => stack.metrics(service)))).join('');
    expect(namesIn(rules + runbook).filter((name) => !exposed.includes(`# TYPE ${name} `))).toEqual([]);
  });

  it('has a runbook entry for each alert', () => {
    expect(runbook.match(/(?<=^### )\w+/gm)).toEqual(rules.match(/(?<=alert: )\w+/g));
  });

  it('counts committed events, and sees its servers', async () => {
    const completed = async () =>
      Number(
        /^holdfast_events_total\{type="CheckoutCompleted".* (\d+)$/m.exec(await stack.metrics('checkout'))?.[1] ?? 0,
      );
    const before = await completed();
    const store = await stack.newStore();
    await store.create('/v1/checkouts', (await splitOrder(store)).order);
    expect(await completed()).toBeGreaterThan(before);
    expect((await stack.metrics('checkout')).match(/^holdfast_(database|bus)_up\{.*\} 1$/gm)).toHaveLength(2);
  });
});
