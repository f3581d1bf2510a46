import type { Contestant } from './contestant';
import { applyLoad, type Load, type Measurement } from './load';
import { median, printRow } from './report';

export type Result = Measurement & { readonly ledgerLagMs: number };

/** Runs loads against one system, and verifies the money after each. */
export type Trial = (label: string, load: Load) => Promise<Result>;

/** Gathers the results of repeated trials, by label. */
export class Scoreboard {
  private readonly results = new Map<string, Result[]>();

  /** The system is stopped afterwards, whatever happens. */
  async on<System extends Contestant>(
    starting: Promise<System>,
    use: (trial: Trial, system: System) => Promise<unknown>,
  ) {
    const system = await starting;
    const told = { count: 0, amount: 0, gift: 0 };
    const trial: Trial = async (label, load) => {
      const result = { ...(await applyLoad(system, load, told)), ...(await system.verify(told)) };
      const cpu = Object.entries(result.cpuMs).map(([name, ms]) => `${name} ${ms.toFixed(3)}`);
      console.error(`${label}: ${Math.round(result.perSecond)} a second; CPU ms each: ${cpu.join(', ')}`);
      this.results.set(label, [...(this.results.get(label) ?? []), result]);
      return result;
    };
    try {
      await use(trial, system);
    } finally {
      await system.stop();
    }
  }

  print(): void {
    printRow('medians', 'a second', 'each run', 'p50 ms', 'p99 ms', 'ledger lag ms');
    for (const [label, results] of this.results) {
      const of = (figure: Exclude<keyof Result, 'cpuMs'>) => median(results.map((result) => result[figure]));
      const runs = results.map(({ perSecond }) => Math.round(perSecond)).join(', ');
      printRow(
        label,
        of('perSecond').toFixed(0),
        runs,
        of('p50Ms').toFixed(1),
        of('p99Ms').toFixed(1),
        of('ledgerLagMs').toFixed(0),
      );
    }
  }
}
