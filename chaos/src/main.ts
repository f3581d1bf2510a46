import { runCampaign, type Plan, FAULTS, remove } from '@holdfast/chaos';
import { startStack } from '@holdfast/testing';
import { Command, InvalidArgumentError, Option } from 'commander';
import { randomInt } from 'node:crypto';
import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const SHOWN_FINDINGS = 30;

function wholeNumber(min: number, max: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(`It must be a whole number from ${min} to ${max}.`);
  };
}

async function run({ replicas, natsNodes, ...plan }: Plan & { replicas: number; natsNodes: number }): Promise<void> {
  if (natsNodes === 1 && FAULTS.some(({ name, needsCluster }) => needsCluster && plan.only?.includes(name)))
    throw new Error('losing a NATS node needs --nats-nodes 3');
  const dataDir = mkdtempSync(join(tmpdir(), 'holdfast-chaos-'));
  console.log(`Seed ${plan.seed}: ${plan.checkouts} checkouts and ${plan.faults} faults, in ${dataDir}`);
  const stack = await startStack({
    dataDir,
    args: ['--replicas', String(replicas), '--nats-nodes', String(natsNodes)],
  });
  const startedAtMs = Date.now();
  const log = (line: string) => console.log(`${((Date.now() - startedAtMs) / 1000).toFixed(1).padStart(7)} s  ${line}`);
  const { checkouts, faults, outcomes, findings } = await runCampaign(stack, plan, log).finally(() => stack.stop());

  console.log(`\nFaults: ${faults.toString() || 'none'}\nOutcomes: ${outcomes.toString()}\n`);
  for (const finding of findings.slice(0, SHOWN_FINDINGS)) console.log(`- ${finding}`);
  if (findings.length > 0)
    throw new Error(`${findings.length} findings with seed ${plan.seed}; data and logs are kept in ${dataDir}`);
  console.log(`After ${checkouts} checkouts and ${plan.faults} faults, no minor unit was lost or doubled.`);
  remove(dataDir);
}

new Command('npm run chaos --')
  .description('Starts a private Holdfast, shops in it under faults, heals it, and judges the money.')
  .option(
    '--seed <n>',
    'fixes the visits and the faults, though not their timing',
    wholeNumber(0, 2 ** 32),
    randomInt(1e6),
  )
  .option('--checkouts <n>', 'how many checkouts to ask for', wholeNumber(1, 5_000_000), 5000)
  .option('--faults <n>', 'how many faults to spread over them', wholeNumber(0, 100_000), 30)
  .option('--clients <n>', 'how many clients shop at once', wholeNumber(1, 256), 32)
  .option('--replicas <n>', 'processes for each service', wholeNumber(1, 8), 1)
  .option('--nats-nodes <n>', '3 adds the loss of a node to the faults', wholeNumber(1, 5), 1)
  .addOption(new Option('--only <faults...>', 'draw from these faults only').choices(FAULTS.map(({ name }) => name)))
  .action(run)
  .parseAsync()
  .catch(({ message }: Error) => {
    console.error(`chaos: ${message}`);
    process.exit(1);
  });
