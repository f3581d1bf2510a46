import { existsSync, mkdirSync, mkdtempSync, readdirSync, realpathSync, renameSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { runProgram } from './run-program';

export const IS_ROOT = process.getuid?.() === 0;

const OLDEST_POSTGRES = 14;

/** Root's PostgreSQL runs as another user, who could not reach a program in root's home. */
const CACHE =
  process.env.HOLDFAST_CACHE_DIR ||
  join(IS_ROOT ? '/var/cache' : process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'holdfast');
const PATH = (process.env.PATH ?? '').split(delimiter).filter(Boolean);

function firstHolding(folders: readonly string[], program: string): string | undefined {
  return folders.map((folder) => join(folder, program)).find((path) => existsSync(path));
}

/** The bin folders of the entries of `parent` whose names start with `prefix`, the highest version first. */
function versionsIn(parent: string, prefix = ''): string[] {
  if (!existsSync(parent)) return [];
  const names = readdirSync(parent).filter((name) => name.startsWith(prefix));
  return names.sort((a, b) => b.localeCompare(a, 'en', { numeric: true })).map((name) => join(parent, name, 'bin'));
}

export function findOnPath(program: string): string | undefined {
  return firstHolding([...PATH, '/usr/sbin', '/usr/local/sbin'], program);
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
  const parents = [join(root, 'usr/lib'), join(root, 'lib')].filter((folder) => existsSync(folder));
  const folders = parents.flatMap((parent) => readdirSync(parent).map((name) => join(parent, name)));
  return {
    ...env,
    LD_LIBRARY_PATH: [...parents, ...folders.filter((folder) => folder.includes('-linux-'))].join(delimiter),
  };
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
  await unpackDebianPackage(debianPackage, join(CACHE, name)).catch((error: Error) => {
    throw new Error(`${debianPackage} is not installed, and could not be fetched. ${advice}\n${error.message}`);
  });
  const fetched = await find();
  if (!fetched) throw new Error(`${debianPackage} is not installed. ${advice}`);
  return fetched;
}

/** Needs no privilege and installs nothing: apt works on private lists, and the files are only unpacked. */
async function unpackDebianPackage(name: string, target: string): Promise<void> {
  // What root unpacks must be readable by the user that PostgreSQL runs as.
  const umask = process.umask(0o022);
  mkdirSync(CACHE, { recursive: true });
  const scratch = mkdtempSync(join(CACHE, 'fetch-'));
  try {
    for (const folder of ['lists/partial', 'archives/partial']) mkdirSync(join(scratch, folder), { recursive: true });
    const settings = [`Dir::State::lists=${scratch}/lists`, `Dir::Cache=${scratch}`, 'Debug::NoLocking=1'];
    const apt = (...args: string[]) =>
      runProgram('apt-get', [...settings.flatMap((setting) => ['-o', setting]), ...args], { cwd: scratch });
    await apt('update');
    const plan = await apt('install', '--simulate', '--reinstall', '--no-install-recommends', name);
    const missing = [...plan.matchAll(/^Inst (\S+)/gm)].map((match) => match[1]!);
    // LLVM and Z3 serve only the query compiler, which stays off, and are most of the download.
    await apt('download', ...missing.filter((needed) => /^(postgresql|nats-server|lib(?!llvm|z3))/.test(needed)));
    for (const file of readdirSync(scratch).filter((file) => file.endsWith('.deb')))
      await runProgram('dpkg', ['-x', file, 'unpacked'], { cwd: scratch });
    // Another run may have finished the same fetch meanwhile.
    if (!existsSync(target)) renameSync(join(scratch, 'unpacked'), target);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
    process.umask(umask);
  }
}
