import { spawn, type ChildProcess, type SpawnOptions } from 'node:child_process';
import { closeSync, openSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

/** A process that fails sooner than this after its start is restarted more and more slowly. */
const STEADY_MS = 10_000;
const MAX_RESTART_DELAY_MS = 1000;
const MAX_FAILURES_AT_START = 5;
const STOP_LIMIT_MS = 15_000;

// Its input ends when the supervisor does, even by SIGKILL. It then ends the processes that it was last told of.
const REAPER = `while read -r line; do last=$line; done
for entry in $last; do kill -s "\${entry%:*}" "\${entry#*:}"; kill -s CONT "\${entry#*:}"; done`;

export interface Program {
  readonly name: string;
  /** Tells replicas apart in messages and names the log file. */
  readonly label?: string;
  readonly command: string;
  readonly args: readonly string[];
  readonly options?: Pick<SpawnOptions, 'env' | 'cwd' | 'uid' | 'gid'>;
  /** Becomes its descriptor 3. */
  readonly descriptor?: number;
  readonly url?: string;
  /** Programs are stopped tier by tier, so that each still has what it depends on while it drains. */
  readonly tier: 'front' | 'service' | 'server';
  readonly signals?: { readonly stop: NodeJS.Signals; readonly abort: NodeJS.Signals };
}

interface Running {
  readonly child: ChildProcess;
  readonly exited: Promise<unknown>;
}

/** Keeps programs running until it is told to stop, and lets none outlive this process. */
export class Supervisor {
  /** Rejects if a program keeps failing before `onChange` has been called. */
  readonly gaveUp: Promise<never>;
  private giveUp!: (error: Error) => void;
  private readonly running = new Map<Program, Running>();
  private readonly reaper = spawn('/bin/sh', ['-c', REAPER], { stdio: ['pipe', 'ignore', 'ignore'], detached: true });
  private listener: (() => void) | undefined;
  private isStopping = false;

  constructor(private readonly logDir: string) {
    this.gaveUp = new Promise((_resolve, reject) => (this.giveUp = reject));
    this.gaveUp.catch(() => undefined);
    this.reaper.stdin.on('error', () => undefined);
  }

  get processes(): { name: string; pid: number; url?: string }[] {
    return [...this.running].flatMap(([{ name, url }, { child }]) => (child.pid ? { name, pid: child.pid, url } : []));
  }

  /** Ends the start-up: from now on a program is restarted however often it fails. */
  onChange(listener: () => void): void {
    this.listener = listener;
    listener();
  }

  keep(program: Program): void {
    this.keepRunning(program).catch(this.giveUp);
  }

  async stop(): Promise<void> {
    this.isStopping = true;
    for (const tier of ['front', 'service', 'server']) {
      const members = [...this.running].filter(([program]) => program.tier === tier);
      await Promise.all(members.map(([program, running]) => this.end(program, running)));
    }
    this.reaper.stdin.end();
  }

  private async end({ signals }: Program, { child, exited }: Running): Promise<void> {
    child.kill(signals?.stop ?? 'SIGTERM');
    child.kill('SIGCONT');
    const limit = setTimeout(() => child.kill(signals?.abort ?? 'SIGKILL'), STOP_LIMIT_MS);
    await exited;
    clearTimeout(limit);
  }

  private async keepRunning(program: Program): Promise<void> {
    const { label = program.name } = program;
    const logFile = join(this.logDir, `${label}.log`);
    for (let failures = 0; !this.isStopping;) {
      const startedAtMs = Date.now();
      const { reason, isFailure } = await this.run(program, logFile);
      if (this.isStopping) return;

      failures = isFailure && Date.now() - startedAtMs < STEADY_MS ? failures + 1 : 0;
      if (!this.listener && failures >= MAX_FAILURES_AT_START) {
        const lastLine = readFileSync(logFile, 'utf8').trim().split('\n').at(-1);
        throw new Error(`${label} cannot start (${reason}): ${lastLine} (see ${logFile})`);
      }
      if (this.listener && failures < MAX_FAILURES_AT_START)
        console.error(`${label} ended (${reason}) and is restarting; its log is ${logFile}`);
      if (failures > 0) await sleep(Math.min(50 * 2 ** failures, MAX_RESTART_DELAY_MS));
    }
  }

  private async run(program: Program, logFile: string): Promise<{ reason: string; isFailure: boolean }> {
    const log = openSync(logFile, 'a', 0o600);
    const stdio = ['ignore' as const, log, log, program.descriptor ?? ('ignore' as const)];
    // Detached, so that Ctrl-C reaches only the supervisor, which stops the programs in order.
    const child = spawn(program.command, program.args, { ...program.options, stdio, detached: true });
    closeSync(log);
    const exited = new Promise<{ reason: string; isFailure: boolean }>((resolve) => {
      child.on('error', ({ message }) => resolve({ reason: message, isFailure: true }));
      child.on('exit', (status, signal) =>
        resolve({ reason: signal ?? `status ${status}`, isFailure: status !== 0 && signal !== 'SIGKILL' }),
      );
    });
    this.running.set(program, { child, exited });
    this.tellReaper();
    this.listener?.();
    const ending = await exited;
    this.tellReaper();
    return ending;
  }

  private tellReaper(): void {
    const alive = [...this.running].filter(
      ([, { child }]) => child.pid && child.exitCode === null && !child.signalCode,
    );
    const entries = alive.map(([{ signals }, { child }]) => `${(signals?.abort ?? 'SIGKILL').slice(3)}:${child.pid}`);
    this.reaper.stdin.write(`${entries.join(' ')}\n`);
  }
}
