import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

/** Tests, the chaos campaign and benchmarks all run from the repository's root. */
export const CLI = resolve('dist/apps/cli/main.js');

export type Environment = Readonly<Record<string, string | undefined>>;

export interface LaunchOptions {
  /** For `holdfast up`. */
  readonly args?: readonly string[];
  readonly env?: Environment;
  /** Kept afterwards. By default a temporary one is made and removed. */
  readonly dataDir?: string;
  /** Another build's dist/apps/cli/main.js. */
  readonly cli?: string;
}

export interface Launched {
  readonly dataDir: string;
  /** What `holdfast up` has printed so far. */
  output(): string;
  stop(): Promise<void>;
}

export interface CliResult {
  readonly status: number;
  readonly stdout: string;
  readonly stderr: string;
}

/** Without the developer's own settings, which could point a test at real data. */
export function cleanEnvironment(env: Environment = {}): NodeJS.ProcessEnv {
  const isSetting = /^(DATABASE_URL|NATS_URL|OTEL_.*|HOLDFAST_(?!CACHE_DIR).*)$/;
  return { ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !isSetting.test(name))), ...env };
}

export function runCli(
  args: readonly string[],
  { env, input, cwd }: { env?: Environment; input?: string; cwd?: string } = {},
): Promise<CliResult> {
  return new Promise((done) => {
    const options = { env: cleanEnvironment(env), cwd, maxBuffer: Infinity };
    const child = execFile(process.execPath, [CLI, ...args], options, (_error, stdout, stderr) =>
      done({ status: child.exitCode ?? -1, stdout, stderr }),
    );
    child.stdin?.on('error', () => undefined).end(input);
  });
}

/** Runs `holdfast up` on a free port until it can serve. It ends with this process at the latest. */
export async function launch({ args = [], env, cli = CLI, dataDir: kept }: LaunchOptions = {}): Promise<Launched> {
  const dataDir = kept ?? mkdtempSync(join(tmpdir(), 'holdfast-test-'));
  const child = spawn(process.execPath, [cli, 'up', '--port', '0', '--data-dir', dataDir, ...args], {
    env: cleanEnvironment(env),
    stdio: ['ignore', 'pipe', 'pipe', 'ipc'],
  });
  const exited = once(child, 'exit');
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream?.setEncoding('utf8').on('data', (text) => (output += text));
  const stop = async () => {
    child.kill('SIGTERM');
    await exited;
    if (!kept) rmSync(dataDir, { recursive: true, force: true, maxRetries: 5 });
  };

  const file = join(dataDir, 'holdfast.json');
  const isServing = () =>
    existsSync(file) && (JSON.parse(readFileSync(file, 'utf8')) as { pid: number }).pid === child.pid;
  while (!isServing()) {
    await sleep(50);
    if (child.exitCode === null && child.signalCode === null) continue;
    await stop();
    throw new Error(`holdfast up ended before it could serve:\n${output}`);
  }
  return { dataDir, output: () => output, stop };
}
