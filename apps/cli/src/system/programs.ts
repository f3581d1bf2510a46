import { CACHE, findOnPath, firstHolding, libraryPathIn, PATH, runProgram, unpackPackages } from '@holdfast/programs';
import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';

const OLDEST_POSTGRES = 14;

/** The bin folders of the entries of `parent` whose names start with `prefix`, the highest version first. */
function versionsIn(parent: string, prefix = ''): string[] {
  if (!existsSync(parent)) return [];
  const names = readdirSync(parent).filter((name) => name.startsWith(prefix));
  return names.sort((a, b) => b.localeCompare(a, 'en', { numeric: true })).map((name) => join(parent, name, 'bin'));
}

/** The copies of one of PostgreSQL's programs on this machine, the preferred one first. */
async function* postgresPrograms(name: string): AsyncGenerator<{ path: string; major: number }> {
  const folders = [
    ...PATH,
    ...versionsIn('/usr/lib/postgresql'),
    ...versionsIn('/usr', 'pgsql-'),
    ...versionsIn('/opt/homebrew/opt', 'postgresql'),
    ...versionsIn('/usr/local/opt', 'postgresql'),
    ...versionsIn(join(CACHE, 'postgresql/usr/lib/postgresql')),
  ];
  for (const path of folders.map((folder) => join(folder, name)).filter((path) => existsSync(path))) {
    const version = await runProgram(path, ['--version'], { env: environmentFor(path) }).catch(() => '');
    const major = Number(/\d+/.exec(version)?.[0]);
    if (major >= OLDEST_POSTGRES) yield { path, major };
  }
}

/** Gives the folder of the server's programs. Existing data needs the major version that wrote it. */
export function findPostgres(dataMajor?: number): Promise<string> {
  const find = async () => {
    for await (const { path, major } of postgresPrograms('postgres'))
      if (major === (dataMajor ?? major)) return dirname(realpathSync(path));
    return undefined;
  };
  return findOrFetch(find, 'postgresql', dataMajor ? `postgresql-${dataMajor}` : 'postgresql', 'DATABASE_URL');
}

/** One of the server's own version if there is one, else a newer one. An older one would refuse. */
export async function findPostgresTool(name: 'pg_dump' | 'pg_restore', serverMajor: number): Promise<string> {
  let newer: string | undefined;
  for await (const { path, major } of postgresPrograms(name)) {
    if (major === serverMajor) return path;
    if (major > serverMajor) newer ??= path;
  }
  if (!newer) throw new Error(`${name} of PostgreSQL ${serverMajor} or later is not installed`);
  return newer;
}

export function findNats(): Promise<string> {
  const unpacked = ['usr/sbin', 'usr/bin'].map((folder) => join(CACHE, 'nats-server', folder));
  const find = () => findOnPath('nats-server') ?? firstHolding(unpacked, 'nats-server');
  return findOrFetch(find, 'nats-server', 'nats-server', 'NATS_URL');
}

/** A fetched PostgreSQL also needs the libraries that were unpacked beside it, because this machine lacks them. */
export function environmentFor(program: string): NodeJS.ProcessEnv {
  const env = { PATH: process.env.PATH, LC_ALL: 'C' };
  const root = join(CACHE, 'postgresql');
  if (!existsSync(root) || !realpathSync(program).startsWith(realpathSync(root))) return env;
  return { ...env, LD_LIBRARY_PATH: libraryPathIn(root) };
}

async function findOrFetch(
  find: () => Promise<string | undefined> | string | undefined,
  name: string,
  debianPackage: string,
  setting: string,
): Promise<string> {
  const installed = await find();
  if (installed) return installed;

  const how = process.platform === 'darwin' ? `\`brew install ${name}\`` : 'your package manager';
  const advice = `Install it with ${how}, or set ${setting} to a server that you run.`;
  if (!findOnPath('apt-get')) throw new Error(`${debianPackage} is not installed. ${advice}`);
  console.error(`Fetching ${debianPackage} with apt-get into ${CACHE}…`);
  await unpackPackages([debianPackage], join(CACHE, name)).catch((error: Error) => {
    throw new Error(`${debianPackage} is not installed, and could not be fetched. ${advice}\n${error.message}`);
  });
  const fetched = await find();
  if (!fetched) throw new Error(`${debianPackage} is not installed. ${advice}`);
  return fetched;
}
