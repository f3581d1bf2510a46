import { startStack } from '@holdfast/testing';
import type { Timer } from '../feature-bench';
import { FEATURES } from '../features';
import { printRow } from './report';

/** Times each named feature, or all of them, at its usual size and at ten times that. */
export async function benchFeatures(names: readonly string[], onlySize: number | undefined): Promise<void> {
  const unknown = names.find((name) => !(name in FEATURES));
  if (unknown) throw new Error(`There is no feature ${unknown}. There are: ${Object.keys(FEATURES).join(', ')}.`);

  printRow('feature', 'size', 'step', 'seconds', 'a second');
  for (const name of names.length > 0 ? names : Object.keys(FEATURES)) {
    const { default: feature } = await FEATURES[name]!();
    for (const size of onlySize ? [onlySize] : [feature.usualSize, 10 * feature.usualSize]) {
      const time: Timer = async (step, items, run) => {
        const startedAtMs = performance.now();
        const result = await run();
        const seconds = (performance.now() - startedAtMs) / 1000;
        printRow(name, size, step, seconds.toFixed(3), Math.round(items / seconds));
        return result;
      };
      const stack = await startStack();
      try {
        await feature.run({ stack, size, time, note: (text) => printRow(name, size, text, '', '') });
      } finally {
        await stack.stop();
      }
    }
  }
}
