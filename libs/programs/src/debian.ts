import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import { IS_ROOT } from './path';
import { runProgram } from './run-program';

/** Root's PostgreSQL runs as another user, who could not reach a program in root's home. */
export const CACHE = resolve(
  process.env.HOLDFAST_CACHE_DIR ||
    join(IS_ROOT ? '/var/cache' : process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'holdfast'),
);

// The C library must stay the one that matches the machine's loader. LLVM and Z3 are large, and serve only compilers
// that stay off.
const WANTED_LIBRARY = /^lib(?!c6|c-|llvm|z3)/;

/**
 * Unpacks packages into the folder `target`, with those of their family and the libraries that this machine lacks. It needs
 * no privilege and installs nothing: apt works on private lists.
 */
export async function unpackPackages(packages: readonly string[], target: string): Promise<void> {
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
    const plan = await apt('install', '--simulate', '--reinstall', '--no-install-recommends', ...packages);
    const missing = [...plan.matchAll(/^Inst (\S+)/gm)].map((match) => match[1]!);
    const families = packages.map((name) => name.split('-')[0]);
    await apt(
      'download',
      ...missing.filter((name) => WANTED_LIBRARY.test(name) || families.includes(name.split('-')[0])),
    );
    for (const file of readdirSync(scratch).filter((file) => file.endsWith('.deb')))
      await runProgram('dpkg', ['-x', file, 'unpacked'], { cwd: scratch });
    // Another run may have finished the same fetch meanwhile.
    if (!existsSync(target)) renameSync(join(scratch, 'unpacked'), target);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
    process.umask(umask);
  }
}

/** The LD_LIBRARY_PATH for a program that was unpacked into `root`. */
export function libraryPathIn(root: string): string {
  const parents = [join(root, 'usr/lib'), join(root, 'lib')].filter((folder) => existsSync(folder));
  const forArchitecture = parents.flatMap((parent) =>
    readdirSync(parent).flatMap((name) => (name.includes('-linux-') ? join(parent, name) : [])),
  );
  // PulseAudio keeps a library in a folder of its own, and names that by its absolute path.
  return [...parents, ...forArchitecture.flatMap((folder) => [folder, join(folder, 'pulseaudio')])].join(delimiter);
}
