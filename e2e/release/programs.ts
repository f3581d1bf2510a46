import { cleanEnvironment, eventually, runCli } from '@holdfast/testing';
import { execFile, spawn, type SpawnOptions } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { chmodSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { Client } from 'pg';

/** Without what `npm run` and Jest add, which would steer an npm or a build that a check runs. */
export function plainEnvironment(extra = {}): NodeJS.ProcessEnv {
  const isAdded = /^(npm_(package|lifecycle|command|config_local_prefix)|NODE_ENV|JEST_|NX_|GIT_|INIT_CWD)/;
  const entries = Object.entries(cleanEnvironment()).filter(([name]) => !isAdded.test(name));
  return { ...Object.fromEntries(entries), npm_config_prefer_offline: 'true', SCARF_ANALYTICS: 'false', ...extra };
}

/** Gives the output, and throws if the program fails. */
export async function run(program: string, args: string[], options: SpawnOptions = {}): Promise<string> {
  try {
    return (await promisify(execFile)(program, args, { env: plainEnvironment(), maxBuffer: Infinity, ...options }))
      .stdout;
  } catch (error) {
    throw new Error(
      error.code === 'ENOENT' ? `${program} is missing; see .ci/install-tools` : error.message + error.stdout,
    );
  }
}

export async function freePort(): Promise<number> {
  // Below the ports of outgoing connections, and apart from those that `holdfast up` picks.
  const server = createServer().listen(randomInt(10_000, 12_000), '127.0.0.1');
  if (!(await once(server, 'listening').catch(() => false))) return freePort();
  const { port } = server.address();
  server.close();
  return taken.has(port) ? freePort() : (taken.add(port), port);
}
const taken = new Set<number>();

/** A scratch folder and background programs, all gone when the file's tests end. */
export function useWorkshop() {
  const folder = mkdtempSync(join(tmpdir(), 'holdfast-release-'));
  const stops: (() => Promise<unknown>)[] = [];
  afterAll(async () => {
    for (const stop of stops.reverse()) await stop();
    rmSync(folder, { recursive: true, force: true });
  });

  function start(program: string, args: string[], options: SpawnOptions = {}, signal: NodeJS.Signals = 'SIGKILL') {
    const child = spawn(program, args, { env: plainEnvironment(), ...options });
    let output = '';
    for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (output += text));
    const closed = once(child, 'close').catch((error) => (output += error));
    stops.push(() => (child.kill(signal), closed));
    /** Waits until `check` passes; if it never does, the error shows what the program said. */
    return (check: () => Promise<unknown>) =>
      eventually(check, { timeoutMs: 90_000, intervalMs: 300 }).catch((error) => {
        throw new Error(`${program} ${args.join(' ')}: ${error.message}\n${output.slice(-3000)}`);
      });
  }

  /** A server that Holdfast does not manage. `files` go into its data directory, and `args` to `postgres`. */
  async function startPostgres(port: number, password: string, args: string[] = [], files = {}): Promise<void> {
    const [programs] = (await runCli(['provision'])).stdout.split('\n');
    const home = join(folder, 'postgres');
    mkdirSync(home);
    writeFileSync(join(home, 'password'), password);
    const isRoot = process.getuid() === 0;
    const options = { cwd: home, ...(isRoot && { uid: 65_534, gid: 65_534 }) };
    const handOver = () => isRoot && run('chown', ['-R', '65534', home]);
    chmodSync(folder, 0o711);
    await handOver();
    const initdb = [
      'data',
      '--no-sync',
      '--locale=C',
      '--username=holdfast',
      '--pwfile=password',
      '--auth=scram-sha-256',
    ];
    await run(join(programs, 'initdb'), initdb, options);
    for (const [name, text] of Object.entries(files)) writeFileSync(join(home, 'data', name), text, { mode: 0o600 });
    await handOver();
    const listen = [`--port=${port}`, '--listen_addresses=127.0.0.1', '--unix_socket_directories='];
    const until = start(join(programs, 'postgres'), ['-D', 'data', ...listen, ...args], options, 'SIGQUIT');
    await until(async () => {
      const ssl = args.includes('--ssl=on') && { ca: files['root.crt'], servername: 'localhost' };
      const client = new Client({ host: '127.0.0.1', port, user: 'holdfast', password, database: 'postgres', ssl });
      await client.connect();
      await client.end();
    });
  }

  return { folder, at: (...names: string[]) => join(folder, ...names), start, startPostgres };
}
