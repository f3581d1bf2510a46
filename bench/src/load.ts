import { randomInt, randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { Pool } from 'undici';
import { CARDS, STORES, type Contestant, type Sale, type Takings } from './contestant';
import { quantile } from './report';
import { cpuMsOf } from './usage';

export interface Load {
  readonly connections: number;
  readonly warmSeconds: number;
  readonly seconds: number;
  /** Every checkout uses one gift card, and so one store. */
  readonly isHot?: boolean;
  /** Open loop: checkouts start at this rate whatever the answers do, and latency counts from when each was due. */
  readonly perSecond?: number;
}

export interface Measurement {
  readonly perSecond: number;
  readonly p50Ms: number;
  readonly p99Ms: number;
  /** For each checkout, by process. */
  readonly cpuMs: Readonly<Record<string, number>>;
}

function newSale(isHot = false): Sale {
  const [giftCard, gift] = [isHot ? 0 : randomInt(CARDS), randomInt(101, 5000)];
  return {
    store: giftCard % STORES,
    giftCard,
    bankCard: randomInt(CARDS),
    amount: gift + randomInt(503, 20_000),
    gift,
  };
}

/** Rejects unless the answer says that the checkout is complete. */
function post(pool: Pool, { headers, body }: ReturnType<Contestant['requestOf']>): Promise<void> {
  const allHeaders = [...headers, 'content-type', 'application/json', 'idempotency-key', randomUUID()];
  return new Promise((resolve, reject) => {
    let text = '';
    pool.dispatch(
      { path: '/v1/checkouts', method: 'POST', headers: allHeaders, body },
      {
        onRequestStart: () => undefined,
        onResponseStart: () => undefined,
        onResponseData: (_controller, chunk) => (text += chunk.toString()),
        onResponseEnd: () => (text.includes('"status":"completed"') ? resolve() : reject(new Error(text))),
        onResponseError: (_controller, error) => reject(error),
      },
    );
  });
}

/** Adds what was paid to `told`. Any checkout that does not complete fails the run. */
export async function applyLoad(contestant: Contestant, load: Load, told: Takings): Promise<Measurement> {
  const pool = new Pool(contestant.url, { connections: load.connections });
  const latenciesMs: number[] = [];
  let phase: 'warming' | 'measuring' | 'over' = 'warming';

  const buy = async (dueAtMs = performance.now()) => {
    const sale = newSale(load.isHot);
    await post(pool, contestant.requestOf(sale));
    told.count++;
    told.amount += sale.amount;
    told.gift += sale.gift;
    if (phase === 'measuring') latenciesMs.push(performance.now() - dueAtMs);
  };
  const closedLoop = async () => {
    while (phase !== 'over') await buy();
  };
  const openLoop = async (perSecond: number) => {
    const outcomes: Promise<unknown>[] = [];
    for (let dueAtMs = performance.now(); phase !== 'over'; await sleep(1)) {
      for (; dueAtMs <= performance.now(); dueAtMs += (-Math.log(1 - Math.random()) * 1000) / perSecond)
        outcomes.push(buy(dueAtMs).catch((error: unknown) => error));
    }
    const failure = (await Promise.all(outcomes)).find(Boolean);
    if (failure) throw failure;
  };

  const watched = [...contestant.processes, { name: 'load', pid: 0 }];
  const ownCpuMs = () => (process.cpuUsage().user + process.cpuUsage().system) / 1000;
  const cpuNow = () => watched.map(({ pid }) => (pid ? cpuMsOf(pid) : ownCpuMs()));
  const measure = async (): Promise<Measurement> => {
    await sleep(load.warmSeconds * 1000);
    const [startedAtMs, before] = [performance.now(), cpuNow()];
    phase = 'measuring';
    await sleep(load.seconds * 1000);
    phase = 'over';
    const [elapsedMs, after, count] = [performance.now() - startedAtMs, cpuNow(), latenciesMs.length];
    return {
      perSecond: (count * 1000) / elapsedMs,
      p50Ms: quantile(latenciesMs, 0.5),
      p99Ms: quantile(latenciesMs, 0.99),
      cpuMs: Object.fromEntries(watched.map(({ name }, index) => [name, (after[index]! - before[index]!) / count])),
    };
  };

  try {
    const callers = load.perSecond ? [openLoop(load.perSecond)] : Array.from({ length: load.connections }, closedLoop);
    return (await Promise.all([measure(), ...callers]))[0];
  } finally {
    phase = 'over';
    await pool.close();
  }
}
