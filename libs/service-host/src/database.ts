import { isOutage, WRITE_PATH_MIGRATIONS } from '@holdfast/event-store';
import { log } from '@holdfast/telemetry';
import { setTimeout as sleep } from 'node:timers/promises';
import { DataSource } from 'typeorm';
import type { ServiceDefinition } from './define-service';
import { holdingsOf } from './feature';
import { SettingError } from './settings';

const MIGRATION_LOCK = 0x686f6c64;

/** Waits for as long as PostgreSQL is away, but not if it refuses the password or lacks the database. */
export async function openDatabase(url: string, { name, module }: ServiceDefinition): Promise<DataSource> {
  const { entities, migrations } = holdingsOf(module);
  for (let attempt = 0; ; attempt++) {
    try {
      return await new DataSource({
        type: 'postgres',
        url,
        applicationName: `holdfast ${name}`,
        entities: [...entities],
        migrations: [...WRITE_PATH_MIGRATIONS, ...migrations],
        installExtensions: false,
        poolSize: 8,
        connectTimeoutMS: 5000,
        extra: { keepAlive: true },
        poolErrorHandler: (err: unknown) => log.debug({ err }, 'an idle database connection ended'),
      }).initialize();
    } catch (err) {
      const { code = '', message } = err as { code?: string; message: string };
      if (/^(28|3D)/.test(code)) throw new SettingError(`PostgreSQL refused DATABASE_URL: ${message}`);
      if (!isOutage(err)) throw err;
      if (attempt === 0) log.warn({ err }, 'waiting for PostgreSQL');
      await sleep(200);
    }
  }
}

/** Replicas may all call this at once: one migrates while the others wait. Gives the names of the migrations that ran. */
export async function migrate(database: DataSource): Promise<string[]> {
  const lock = database.createQueryRunner();
  await lock.query('SELECT pg_advisory_lock($1)', [MIGRATION_LOCK]);
  try {
    const ran = await database.runMigrations({ transaction: 'each' });
    const stored = await database.query<{ name: string }[]>('SELECT name FROM migrations');
    const unknown = stored.find(({ name }) => !database.migrations.some((known) => known.name === name));
    if (unknown) log.warn(`the database has migration ${unknown.name}, which is newer than this release`);
    return ran.map(({ name }) => name);
  } finally {
    await lock.query('SELECT pg_advisory_unlock($1)', [MIGRATION_LOCK]);
    await lock.release();
  }
}
