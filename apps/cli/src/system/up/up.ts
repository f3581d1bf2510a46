import { CACHE } from '@holdfast/programs';
import { SERVICES } from '@holdfast/contracts';
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { AppName } from '../apps';
import { createDatabases } from '../databases';
import { removeSystemFile, writeSystemFile } from '../system-file';
import { keepSecrets, lockDataDir, restoreMarkOf } from './data-dir';
import { findJaeger, startJaeger } from './jaeger';
import { startNats } from './nats';
import { claimPort, freePort, LOOPBACK } from './ports';
import { startPostgres } from './postgres';
import { Supervisor } from './supervisor';
import { welcomeText, type Samples } from './welcome';

const SLOW_START_MS = 30_000;
const OWN_SERVER_WAIT_MS = 2000;

export interface UpOptions {
  readonly port: number;
  readonly dataDir: string;
  readonly demo?: boolean;
  readonly replicas: number;
  readonly natsNodes: number;
  readonly jaeger?: boolean;
}

export async function up(options: UpOptions): Promise<never> {
  const dataDir = resolve(options.dataDir);
  if (options.natsNodes > 1 && process.env.NATS_URL) throw new Error('--nats-nodes cannot be used with NATS_URL set');
  await lockDataDir(dataDir);
  if (existsSync(restoreMarkOf(dataDir)))
    throw new Error(`a restore into ${dataDir} did not finish; remove that folder, and restore again`);
  removeSystemFile(dataDir);
  const port = await claimPort(options.port);

  const supervisor = new Supervisor(join(dataDir, 'logs'));
  const askedToStop = new Promise((stop) => {
    // `disconnect` comes when a parent that forked this process is gone.
    for (const event of ['SIGINT', 'SIGTERM', 'SIGHUP', 'disconnect']) process.on(event, stop);
  });
  // The system outlives whatever reads its output.
  for (const output of [process.stdout, process.stderr]) output.on('error', () => undefined);
  try {
    const serving = startSystem(supervisor, { ...options, dataDir, port }).then(() => askedToStop);
    await Promise.race([serving, supervisor.gaveUp, askedToStop]);
    console.error('Stopping…');
  } finally {
    await supervisor.stop();
    removeSystemFile(dataDir);
  }
  process.exit(0);
}

async function startSystem(supervisor: Supervisor, options: UpOptions): Promise<void> {
  const { dataDir, replicas, natsNodes } = options;
  const { DATABASE_URL, NATS_URL, HOLDFAST_SECRET, HOLDFAST_ADMIN_KEY, ...inherited } = process.env;
  const secrets = keepSecrets(dataDir, { secret: HOLDFAST_SECRET, adminKey: HOLDFAST_ADMIN_KEY });
  const { adminKey } = secrets;
  const jaeger = options.jaeger ? await startJaeger(supervisor, findJaeger()) : undefined;

  console.error('Starting PostgreSQL and NATS…');
  const nats = NATS_URL
    ? { natsUrl: NATS_URL, natsStoreDirs: [] }
    : await startNats(supervisor, dataDir, secrets.natsPassword, natsNodes);
  // Recovery after a crash takes as long as it takes.
  const databases = await (DATABASE_URL
    ? createDatabases(DATABASE_URL, OWN_SERVER_WAIT_MS)
    : createDatabases(await startPostgres(supervisor, dataDir, secrets.postgresPassword, replicas), Infinity));

  const keepApp = (name: AppName, label: string, port: number, settings: NodeJS.ProcessEnv) => {
    const url = `http://${LOOPBACK}:${port}`;
    const env = {
      NODE_COMPILE_CACHE: join(CACHE, 'compiled'),
      ...inherited,
      HOLDFAST_ADMIN_KEY: adminKey,
      HOST: LOOPBACK,
      PORT: String(port),
      ...settings,
    };
    const tier = name === 'edge' || name === 'demo' ? 'front' : 'service';
    const args = [__filename, 'serve', name];
    supervisor.keep({ name, label, url, tier, command: process.execPath, args, options: { env } });
    return url;
  };
  const common = {
    HOLDFAST_SECRET: secrets.secret,
    HOLDFAST_SANDBOX: 'true',
    NATS_URL: nats.natsUrl,
    ...(!NATS_URL && { HOLDFAST_NATS_REPLICAS: String(Math.min(natsNodes, 3)) }),
    ...jaeger?.environment,
  };

  console.error('Starting the services…');
  const upstreams: NodeJS.ProcessEnv = {};
  for (const name of SERVICES) {
    const urls = [];
    for (let replica = 1; replica <= replicas; replica++) {
      const label = replicas === 1 ? name : `${name}-${replica}`;
      urls.push(keepApp(name, label, await freePort(), { ...common, DATABASE_URL: databases[name] }));
    }
    upstreams[`HOLDFAST_${name.toUpperCase().replace('-', '_')}_URL`] = urls.join();
  }
  const demoPort = options.demo ? await freePort() : undefined;
  if (demoPort) upstreams.HOLDFAST_DEMO_URL = `http://${LOOPBACK}:${demoPort}`;
  const url = keepApp('edge', 'edge', options.port, { ...common, ...upstreams });
  for (const app of supervisor.processes) if (app.url) await firstAnswer(app.name, `${app.url}/readyz`, dataDir);
  if (jaeger) await firstAnswer('jaeger', `${jaeger.url}/api/services`, dataDir);

  let samples: Samples | undefined;
  if (demoPort) {
    console.error('Seeding the demo…');
    const demoUrl = keepApp('demo', 'demo', demoPort, { HOLDFAST_URL: url });
    samples = JSON.parse(
      await firstAnswer('demo', `${demoUrl}/welcome`, dataDir, { authorization: `Bearer ${adminKey}` }),
    ) as Samples;
  }

  const system = { url, adminKey, ...nats, databases, jaegerUrl: jaeger?.url, pid: process.pid };
  console.log(await welcomeText(system, dataDir, samples));
  supervisor.onChange(() => {
    try {
      writeSystemFile(dataDir, { ...system, processes: supervisor.processes });
    } catch (error) {
      // A full disk must not stop the restarts.
      console.error(`holdfast.json is out of date: ${(error as Error).message}`);
    }
  });
}

/** Asks until the answer is a success, and gives its body. */
async function firstAnswer(name: string, url: string, dataDir: string, headers = {}): Promise<string> {
  const notice = setInterval(() => console.error(`Still waiting for ${name}; see ${dataDir}/logs`), SLOW_START_MS);
  for (; ; await sleep(100)) {
    const response = await fetch(url, { headers }).catch(() => undefined);
    const body = await response?.text().catch(() => undefined);
    if (!response?.ok || body === undefined) continue;
    clearInterval(notice);
    return body;
  }
}
