import { SERVICES } from '@holdfast/contracts';
import type { Stack } from '@holdfast/testing';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Client } from './client';
import type { Random } from './random';
import { copyNatsStore, pidsOf, remove, signal, wipeNats, type SeenMessage, type Wiretap } from './sabotage';
import type { World } from './world';

export interface Scene {
  readonly stack: Stack;
  readonly world: World;
  readonly client: Client;
  readonly wiretap: Wiretap;
  readonly random: Random;
  /** Says what was struck. */
  readonly say: (what: string) => void;
}

export interface Fault {
  readonly name: string;
  readonly weight: number;
  /** Two faults of one group never overlap, since one would heal the other. */
  readonly group?: 'nats' | 'bank';
  readonly needsCluster?: boolean;
  /** Resolves once the fault is lifted. */
  readonly strike: (scene: Scene) => Promise<void>;
}

/** The services on a payment's path are struck more often. */
const APPS = [...SERVICES, 'edge', 'checkout', 'gift-card', 'gateway', 'bank'];
const RESTART_MS = 1500;

function victim({ stack, random, say }: Scene, names: readonly string[]): number[] {
  const name = random.pick(names);
  say(name);
  return [random.pick(pidsOf(stack, name))];
}

function ending(names: readonly string[], ...signals: NodeJS.Signals[]): Fault['strike'] {
  return (scene) => (signal(victim(scene, names), scene.random.pick(signals)), sleep(RESTART_MS));
}

function pausing(names: readonly string[]): Fault['strike'] {
  return async (scene) => {
    const pids = victim(scene, names);
    signal(pids, 'SIGSTOP');
    // Past a job's lease, so that another replica takes over work that this one then goes on with.
    await sleep(scene.random.between(500, 6000));
    signal(pids, 'SIGCONT');
  };
}

function bankFault(name: string, weight: number, maxMs: number, faults: (random: Random) => object): Fault {
  async function strike({ world, client, random }: Scene): Promise<void> {
    const bankId = random.pick(world.bankIds);
    const set = (body: object) => client.send(world.admin, 'PUT', '/v1/sandbox/bank', { bankId, ...body });
    await set(faults(random));
    await sleep(random.between(1000, maxMs));
    await set({ mode: 'normal' });
  }
  return { name, weight, group: 'bank', strike };
}

async function crashAtPoint({ world: { admin }, client, random, say }: Scene): Promise<void> {
  const { body } = await client.send(admin, 'GET', '/v1/sandbox/crash-points');
  const { name: point } = random.pick<{ name: string }>(body.data);
  say(point);
  await client.send(admin, 'POST', '/v1/sandbox/crashes', { point });
  await sleep(RESTART_MS);
}

async function cutConnections({ stack, random, say }: Scene): Promise<void> {
  const service = random.pick(SERVICES);
  say(service);
  const others = 'FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()';
  // If PostgreSQL is away, they are cut already.
  await stack.sql(service, `SELECT pg_terminate_backend(pid) ${others}`).catch(() => undefined);
}

/** A message that is taken and acknowledged is lost. One that is only taken comes again, after its successors. */
function intercepting(isLost: boolean): Fault['strike'] {
  return async ({ wiretap, random, say }) => {
    const service = random.pick(SERVICES);
    say(service);
    const stop = wiretap.intercept(service, (message) => isLost && message.respond('+ACK'));
    await sleep(random.between(300, 2000));
    stop();
  };
}

function repeating(send: (wiretap: Wiretap, message: SeenMessage) => void): Fault['strike'] {
  return async ({ wiretap, random }) => {
    const stop = wiretap.record();
    await sleep(random.between(200, 2000));
    for (const message of stop().reverse()) send(wiretap, message);
  };
}

async function rollNatsBack({ stack, random }: Scene): Promise<void> {
  const restore = copyNatsStore(stack);
  await sleep(random.between(500, 2000));
  restore();
  await sleep(RESTART_MS);
}

/** One node stops answering, and its successor has an empty disk. */
async function loseNatsNode({ stack, random }: Scene): Promise<void> {
  const { natsStoreDirs } = stack.info();
  const node = random.between(0, natsStoreDirs.length - 1);
  const pids = pidsOf(stack, 'nats').slice(node, node + 1);
  signal(pids, 'SIGSTOP');
  await sleep(random.between(2000, 8000));
  remove(natsStoreDirs[node]!);
  signal(pids, 'SIGKILL');
  await sleep(RESTART_MS);
}

export const FAULTS: readonly Fault[] = [
  { name: 'kill', weight: 8, strike: ending(APPS, 'SIGKILL') },
  { name: 'crash-point', weight: 8, strike: crashAtPoint },
  { name: 'terminate', weight: 2, strike: ending(APPS, 'SIGTERM') },
  { name: 'pause', weight: 5, strike: pausing(APPS) },
  { name: 'postgres-crash', weight: 2, strike: ending(['postgres'], 'SIGKILL', 'SIGQUIT', 'SIGINT') },
  { name: 'postgres-cut', weight: 2, strike: cutConnections },
  { name: 'nats-kill', weight: 2, group: 'nats', strike: ending(['nats'], 'SIGKILL') },
  { name: 'nats-pause', weight: 1, group: 'nats', strike: pausing(['nats']) },
  { name: 'nats-wipe', weight: 2, group: 'nats', strike: ({ stack }) => (wipeNats(stack), sleep(RESTART_MS)) },
  { name: 'nats-rollback', weight: 2, group: 'nats', strike: rollNatsBack },
  { name: 'nats-node-lost', weight: 4, group: 'nats', needsCluster: true, strike: loseNatsNode },
  { name: 'lose', weight: 2, strike: intercepting(true) },
  { name: 'reorder', weight: 2, strike: intercepting(false) },
  { name: 'duplicate', weight: 2, strike: repeating((wiretap, message) => wiretap.repeat(message)) },
  { name: 'duplicate-late', weight: 3, strike: repeating((wiretap, message) => wiretap.repeatAsNew(message)) },
  bankFault('bank-down', 3, 10_000, () => ({ mode: 'down' })),
  bankFault('bank-drops-replies', 2, 6000, () => ({ mode: 'drop_replies' })),
  bankFault('bank-slow', 2, 5000, (random) => ({ mode: 'slow', latencyMs: random.between(200, 5000) })),
  bankFault('bank-flaky', 2, 5000, (random) => ({ mode: 'flaky', failureRate: random.between(1, 7) / 10 })),
  bankFault('bank-refuses', 1, 3000, () => ({ mode: 'normal', refuseRefunds: true, refuseReversals: true })),
];
