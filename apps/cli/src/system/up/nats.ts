import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { findNats } from '../programs';
import { freePort, LOOPBACK } from './ports';
import type { Supervisor } from './supervisor';

const USER = 'holdfast';

export interface Nats {
  readonly natsUrl: string;
  readonly natsStoreDirs: readonly string[];
}

/** Starts a private server, or a cluster of them. */
export async function startNats(
  supervisor: Supervisor,
  dataDir: string,
  password: string,
  count: number,
): Promise<Nats> {
  const command = await findNats();
  const home = join(dataDir, 'nats');
  const nodes = await Promise.all(
    Array.from({ length: count }, async (_, index) => ({
      label: count === 1 ? 'nats' : `nats-${index + 1}`,
      storeDir: join(home, `${index + 1}-of-${count}`),
      port: await freePort(),
      routePort: await freePort(),
    })),
  );
  const urlOf = (port: number) => `nats://${USER}:${password}@${LOOPBACK}:${port}`;
  const authorization = { user: USER, password };

  // Streams of a cluster of another size cannot be reused. The outboxes send again whatever those held.
  mkdirSync(home, { recursive: true, mode: 0o700 });
  for (const path of readdirSync(home).map((name) => join(home, name))) {
    if (/\d-of-\d(\.conf)?$/.test(path) && !nodes.some(({ storeDir }) => storeDir === path))
      rmSync(path, { recursive: true });
  }

  for (const node of nodes) {
    const routes = nodes.filter((other) => other !== node).map(({ routePort }) => urlOf(routePort));
    const cluster = { name: 'holdfast', listen: `${LOOPBACK}:${node.routePort}`, authorization, routes };
    const config = {
      server_name: node.label,
      listen: `${LOOPBACK}:${node.port}`,
      authorization,
      ...(count > 1 && { cluster }),
    };
    // A file, since any user can read a command line.
    writeFileSync(`${node.storeDir}.conf`, JSON.stringify(config, null, 2), { mode: 0o600 });
    supervisor.keep({
      name: 'nats',
      label: node.label,
      tier: 'server',
      command,
      args: ['--config', `${node.storeDir}.conf`, '--jetstream', '--store_dir', node.storeDir],
      signals: { stop: 'SIGINT', abort: 'SIGKILL' },
    });
  }
  return { natsUrl: nodes.map(({ port }) => urlOf(port)).join(), natsStoreDirs: nodes.map(({ storeDir }) => storeDir) };
}
