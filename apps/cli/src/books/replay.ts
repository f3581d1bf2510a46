import { SERVICES, type ServiceName } from '@holdfast/contracts';
import { loadService } from '../system/apps';
import { DEFAULT_DATA_DIR, readSystemFile } from '../system/system-file';

interface ReplayOptions {
  readonly check?: boolean;
  readonly dataDir?: string;
}

async function databaseOf(service: ServiceName, isOnlyOne: boolean, dataDir: string | undefined): Promise<string> {
  const given = dataDir ? undefined : process.env.DATABASE_URL;
  if (given) return isOnlyOne ? given : (await import('../system/databases')).databaseUrlsOn(given)[service];
  const folder = dataDir ?? DEFAULT_DATA_DIR;
  const system = readSystemFile(folder);
  if (system) return system.databases[service];
  throw new Error(`no Holdfast is running in ${folder}: start \`holdfast up\`, give --data-dir or set DATABASE_URL`);
}

async function check(service: ServiceName, url: string): Promise<void> {
  const drifts = await loadService(service).findDrift(url);
  if (drifts.length === 0) return console.log(`${service}: every table matches the events`);
  process.exitCode = 1;
  for (const { table, rows, exampleIds } of drifts) {
    const examples = exampleIds.length > 0 ? `, such as ${exampleIds.join(', ')}` : '';
    console.log(`${service}: ${table} differs from the events; rows wrong or missing: ${rows}${examples}`);
  }
}

export async function replay(only: ServiceName | undefined, options: ReplayOptions): Promise<void> {
  const { connectWhenUp } = await import('../system/databases');
  for (const service of only ? [only] : SERVICES) {
    const url = await databaseOf(service, only !== undefined, options.dataDir);
    // A service would wait for its database for ever; a person wants to be told.
    await (await connectWhenUp(url, 0)).end();
    if (options.check) await check(service, url);
    else console.log(`${service}: rebuilt from ${await loadService(service).replay(url)} events`);
  }
}
