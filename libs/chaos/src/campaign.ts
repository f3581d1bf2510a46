import type { Stack } from '@holdfast/testing';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from './client';
import { FAULTS } from './faults';
import { judge } from './judge';
import { Counts } from './record';
import { Wiretap } from './sabotage';
import { Workload } from './workload';
import { World } from './world';

const MAX_OVERLAP = 2;
/** Checkouts that do not get under way in this time are stuck, and the campaign goes on to find out why. */
const STALL_MS = 200_000;
const SETTLE_LIMIT_MS = 60_000;

export interface Plan {
  readonly seed: number;
  readonly checkouts: number;
  readonly faults: number;
  readonly clients: number;
  /** The names of the faults to draw from; all by default. */
  readonly only?: readonly string[];
}

export interface Verdict {
  readonly checkouts: number;
  readonly faults: Counts;
  readonly outcomes: Counts;
  readonly findings: readonly string[];
}

/** Shops under faults, heals, and judges. The faults are spread evenly over the checkouts. */
export async function runCampaign(
  stack: Stack,
  plan: Plan,
  log: (line: string) => void = () => undefined,
): Promise<Verdict> {
  const world = await World.create(stack, plan.seed);
  const wiretap = await Wiretap.open(stack);
  const isCluster = stack.info().natsStoreDirs.length > 1;
  const menu = FAULTS.filter(
    ({ name, needsCluster }) => (plan.only?.includes(name) ?? true) && (isCluster || !needsCluster),
  );
  const workload = new Workload(world, plan.clients);
  const reach = async (checkouts: number) => {
    const untilMs = Date.now() + STALL_MS;
    while (workload.checkouts < checkouts && Date.now() < untilMs) await sleep(10);
    world.check(workload.checkouts >= checkouts, () => `The workload stalled at ${workload.checkouts} checkouts.`);
  };

  const faults = new Counts();
  const active = new Map<Promise<unknown>, string | undefined>();
  const share = plan.checkouts / (plan.faults + 1);
  for (let index = 1; index <= plan.faults && world.findings.length === 0; index++) {
    const random = world.random(`fault ${index}`);
    const { name, group, strike } = random.weighted(menu);
    while (active.size >= MAX_OVERLAP || (group && [...active.values()].includes(group)))
      await Promise.race(active.keys());
    // The clients are held back until now, so that each fault meets them at work.
    workload.allowance = share * (index + 1);
    await reach(share * (index + random.next() / 2));

    let target = '';
    const client = new Client(world, random);
    const striking = strike({ stack, world, client, wiretap, random, say: (what) => (target = ` ${what}`) })
      .catch(({ message }: Error) => world.findings.push(`The fault ${name} could not be carried out: ${message}`))
      .finally(() => {
        active.delete(striking);
        log(`fault ${index} of ${plan.faults}: ${name}${target} (${workload.checkouts} checkouts so far)`);
      });
    active.set(striking, group);
    faults.add(name);
  }
  workload.allowance = plan.checkouts;
  if (world.findings.length === 0) await reach(plan.checkouts);
  await Promise.all(active.keys());
  await wiretap.close();

  log('healing');
  await workload.finish();
  log('judging');
  return { checkouts: workload.checkouts, faults, outcomes: world.outcomes, findings: await verdictOn(world) };
}

/** Waits for the system to come to rest. The audit only says when that is; its own verdict is added to the judge's. */
export async function verdictOn(world: World): Promise<string[]> {
  const client = new Client(world, world.random('audit'));
  const audit = async () => {
    const { body } = await client.send(world.admin, 'GET', '/v1/audit');
    return body as { ok: boolean; settled: boolean; checks: { name: string; ok: boolean; detail: string }[] };
  };
  let report = await audit();
  for (const untilMs = Date.now() + SETTLE_LIMIT_MS; !report.settled && Date.now() < untilMs; report = await audit())
    await sleep(300);

  return [
    ...world.findings,
    ...(await judge(world)),
    ...(report.settled ? [] : ['The system did not come to rest.']),
    ...report.checks.filter(({ ok }) => !ok).map(({ name, detail }) => `The audit's check ${name} fails: ${detail}`),
  ];
}
