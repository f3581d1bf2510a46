import type { ServiceName, SystemFile } from '@holdfast/contracts';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from 'pg';
import { Caller, TestStore, type Json } from './caller';
import { eventually } from './eventually';
import { launch, runCli, type CliResult, type Launched, type LaunchOptions } from './launch';

export { cleanEnvironment, CLI, runCli, type CliResult, type LaunchOptions } from './launch';

/** A whole running system: real processes, PostgreSQL and NATS. */
export class Stack {
  private launched: Launched | undefined;

  attach(launched: Launched): this {
    this.launched = launched;
    return this;
  }

  get dataDir(): string {
    if (!this.launched) throw new Error('The stack is not running yet: use it inside a test or a hook.');
    return this.launched.dataDir;
  }

  get url(): string {
    return this.info().url;
  }

  get admin(): Caller {
    return this.caller(this.info().adminKey);
  }

  /** Read anew each time, since restarts change the process ids. */
  info(): SystemFile {
    return JSON.parse(readFileSync(join(this.dataDir, 'holdfast.json'), 'utf8')) as SystemFile;
  }

  /** With any key or none, and headers for each request. */
  caller(apiKey?: string, headers?: Record<string, string>): Caller {
    return new Caller(this.url, apiKey, headers);
  }

  async newStore(settings: object = {}): Promise<TestStore> {
    const { admin } = this;
    return new TestStore(admin, await admin.create('/v1/stores', { name: 'Test store', currency: 'USD', ...settings }));
  }

  /** Gives the rows. */
  async sql(service: ServiceName, text: string, values?: unknown[]): Promise<Json[]> {
    const client = new Client(this.info().databases[service]).on('error', () => undefined);
    await client.connect();
    try {
      return (await client.query(text, values)).rows;
    } finally {
      await client.end();
    }
  }

  /**
   * Signals each process of that name, or one replica (from 0). After a signal that ends it, this resolves once its
   * successor has been spawned; `ready()` waits until that serves. SIGSTOP keeps a process away until SIGCONT.
   */
  async kill(name: string, signal: NodeJS.Signals = 'SIGKILL', replica?: number): Promise<void> {
    const named = this.info().processes.filter((candidate) => candidate.name === name);
    const pids = named.filter((_, index) => replica === undefined || index === replica).map(({ pid }) => pid);
    if (pids.length === 0) throw new Error(`No such process: ${name}`);
    for (const pid of pids) process.kill(pid, signal);
    if (signal === 'SIGSTOP' || signal === 'SIGCONT') return;
    await eventually(() => {
      if (this.info().processes.some(({ pid }) => pids.includes(pid))) throw new Error(`${name} was not restarted`);
    });
  }

  /** Waits until every service says that it is ready. */
  async ready(timeoutMs = 60_000): Promise<void> {
    const check = async ({ name, url }: SystemFile['processes'][number]) => {
      if (!url || name === 'demo') return;
      const { status } = await new Caller(url, undefined).get('/readyz', { signal: AbortSignal.timeout(5000) });
      if (status !== 200) throw new Error(`${name} is not ready`);
    };
    await eventually(() => Promise.all(this.info().processes.map(check)), { timeoutMs });
  }

  /** What the processes of that name have logged; with no name, all of them. */
  logs(name = ''): string {
    const folder = join(this.dataDir, 'logs');
    const files = readdirSync(folder).filter((file) => file.startsWith(name));
    return files.map((file) => readFileSync(join(folder, file), 'utf8')).join('');
  }

  /** The Prometheus text of each process of that name. */
  async metrics(name: string): Promise<string> {
    const urls = this.info().processes.flatMap((app) => (app.name === name && app.url) || []);
    const answers = await Promise.all(urls.map((url) => new Caller(url, undefined).get('/metrics')));
    return answers.map(({ text }) => text).join('');
  }

  /** Runs `holdfast`, with HOLDFAST_URL and HOLDFAST_KEY set to this system and its admin key. */
  cli(args: readonly string[], options: Parameters<typeof runCli>[1] = {}): Promise<CliResult> {
    const { url, adminKey } = this.info();
    return runCli(args, { ...options, env: { HOLDFAST_URL: url, HOLDFAST_KEY: adminKey, ...options.env } });
  }

  /** What `holdfast up` itself has printed. Empty for the shared stack. */
  output(): string {
    return this.launched?.output() ?? '';
  }

  async stop(): Promise<void> {
    await this.launched?.stop();
  }
}

/** A private system, for use outside Jest or within one test. The caller stops it. */
export async function startStack(options?: LaunchOptions): Promise<Stack> {
  return new Stack().attach(await launch(options));
}
