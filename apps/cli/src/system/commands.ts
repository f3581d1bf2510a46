import { SERVICES, type ServiceName } from '@holdfast/contracts';
import { Argument, InvalidArgumentError, type Command } from 'commander';
import { flushCompileCache } from 'node:module';
import { resolve } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { APPS, loadApp, loadService, type AppName } from './apps';
import { DEFAULT_DATA_DIR } from './system-file';
import type { UpOptions } from './up/up';

const V8_FLAGS = [
  // On a large machine V8 lets a heap grow to four times its live data between collections.
  '--heap-growing-percent=60',
  // Much of the write path runs once for each batch, too seldom to be compiled soon by the default counts.
  '--invocation-count-for-maglev=100',
  '--minimum-invocations-after-ic-update=100',
  // The slowest compiler would cost more than it saves on such code.
  '--invocation-count-for-turbofan=20000',
  // No batch outlives its commit, and code that is compiled for its objects' shapes is dropped with them.
  '--retain-maps-for-n-gc=100',
];

function wholeNumber(min: number, max: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(`It must be a whole number from ${min} to ${max}.`);
  };
}

async function serve(name: AppName): Promise<void> {
  for (const flag of V8_FLAGS) setFlagsFromString(flag);
  await loadApp(name).start();
  // Node would write it at exit, which a crash never reaches.
  flushCompileCache();
}

async function migrate(service: ServiceName | undefined): Promise<void> {
  const url = process.env.DATABASE_URL;
  if (!url) throw new Error('DATABASE_URL is not set');
  const { createDatabases } = await import('./databases');
  const databases = service ? { [service]: url } : await createDatabases(url);
  for (const [name, databaseUrl] of Object.entries(databases)) {
    const ran = await loadService(name as ServiceName).migrate(databaseUrl);
    console.log(`${name}: ${ran.length > 0 ? `ran ${ran.join(', ')}` : 'up to date'}`);
  }
}

export function addSystemCommands(program: Command): void {
  program
    .command('up')
    .description('run the whole system on this machine, with the sandbox on')
    .option('--port <port>', 'the public port; 0 picks a free one', wholeNumber(0, 65_535), 8080)
    .option('--data-dir <folder>', 'where data, secrets and logs are kept', DEFAULT_DATA_DIR)
    .option('--demo', 'seed sample stores and cards')
    .option('--no-demo', 'seed nothing')
    .option('--replicas <count>', 'processes for each service', wholeNumber(1, 8), 1)
    .option('--nats-nodes <count>', 'NATS servers; a cluster of 3 survives the loss of one', wholeNumber(1, 5), 1)
    .option('--jaeger', 'start an installed jaeger-all-in-one, and send it every trace')
    .action(async (options: UpOptions) => (await import('./up/up')).up(options));

  program
    .command('serve')
    .description('run one service, set up by environment variables')
    .addArgument(new Argument('<service>').choices(APPS))
    .action(serve);

  program
    .command('migrate')
    .description("create and migrate every service's database on the server at DATABASE_URL")
    .addArgument(
      new Argument('[service]', 'migrate only this one; DATABASE_URL is then its database').choices(SERVICES),
    )
    .action(migrate);

  program
    .command('backup')
    .description('copy every database, as of one moment, and the secrets into a new folder; the system may be running')
    .argument('<folder>')
    .option('--data-dir <folder>', 'the data directory to back up', DEFAULT_DATA_DIR)
    .action(async (folder: string, { dataDir }: { dataDir: string }) =>
      (await import('./backup/backup')).backUp(folder, resolve(dataDir)),
    );

  program
    .command('restore')
    .description('fill a new data directory, or the empty databases at DATABASE_URL, from a backup')
    .argument('<folder>')
    .option('--data-dir <folder>', 'the data directory to make', DEFAULT_DATA_DIR)
    .action(async (folder: string, { dataDir }: { dataDir: string }) =>
      (await import('./backup/restore')).restore(folder, resolve(dataDir)),
    );

  program
    .command('provision')
    .description('find PostgreSQL and NATS, or fetch them, and print where they are')
    .action(async () => {
      const { findNats, findPostgres } = await import('./programs');
      console.log(`${await findPostgres()}\n${await findNats()}`);
    });
}
