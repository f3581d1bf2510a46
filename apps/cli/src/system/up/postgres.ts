import { IS_ROOT, runProgram } from '@holdfast/programs';
import { existsSync, mkdirSync, openSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { environmentFor, findPostgres } from '../programs';
import { freePort, LOOPBACK } from './ports';
import type { Supervisor } from './supervisor';

const USER = 'holdfast';
const CONNECTIONS_PER_REPLICA = 80;

/** PostgreSQL refuses to run as root. */
async function unprivilegedAccount(): Promise<{ uid: number; gid: number }> {
  const accountOf = async (name: string) => ({
    uid: Number(await runProgram('id', ['-u', name])),
    gid: Number(await runProgram('id', ['-g', name])),
  });
  return accountOf('postgres').catch(() => accountOf('nobody'));
}

/** Starts a private server, with fsync on, and gives its URL. */
export async function startPostgres(
  supervisor: Supervisor,
  dataDir: string,
  password: string,
  replicas: number,
): Promise<string> {
  const home = join(dataDir, 'postgres');
  const versionFile = join(home, 'data', 'PG_VERSION');
  const major = existsSync(versionFile) ? Number(readFileSync(versionFile, 'utf8')) : undefined;
  const programs = await findPostgres(major);
  const account = IS_ROOT ? await unprivilegedAccount() : undefined;
  const options = { ...account, cwd: '/', env: environmentFor(programs) };
  const handOver = () => account && runProgram('chown', ['-R', `${account.uid}:${account.gid}`, home]);

  mkdirSync(home, { recursive: true, mode: 0o700 });
  // That account may not pass through the folders above. An inherited descriptor lets it in without opening them up.
  const descriptor = account && process.platform === 'linux' ? openSync(home, 'r') : undefined;
  const homeAsSeen = descriptor === undefined ? home : '/proc/self/fd/3';

  if (!major) {
    // Made under another name, so that an interrupted first run leaves no half-made database.
    rmSync(join(home, 'new'), { recursive: true, force: true });
    writeFileSync(join(home, 'password'), password, { mode: 0o600 });
    await handOver();
    const args = [
      `--pgdata=${homeAsSeen}/new`,
      `--username=${USER}`,
      `--pwfile=${homeAsSeen}/password`,
      '--auth=scram-sha-256',
      '--encoding=UTF8',
      '--locale=C',
      `--lc-ctype=${process.platform === 'darwin' ? 'en_US' : 'C'}.UTF-8`,
    ];
    await runProgram(join(programs, 'initdb'), args, { ...options, stdio: ['ignore', 'pipe', 'pipe', descriptor] });
    rmSync(join(home, 'password'));
    renameSync(join(home, 'new'), join(home, 'data'));
  } else if (statSync(versionFile).uid !== account?.uid) await handOver();

  const port = await freePort();
  const settings = {
    port,
    listen_addresses: LOOPBACK,
    unix_socket_directories: '',
    max_connections: 40 + CONNECTIONS_PER_REPLICA * replicas,
    shared_buffers: '512MB',
    max_wal_size: '2GB',
    jit: 'off',
    // The detail of an error quotes the refused row.
    log_error_verbosity: 'terse',
  };
  supervisor.keep({
    name: 'postgres',
    tier: 'server',
    command: join(programs, 'postgres'),
    args: ['-D', `${homeAsSeen}/data`, ...Object.entries(settings).map(([name, value]) => `--${name}=${value}`)],
    options,
    descriptor,
    signals: { stop: 'SIGINT', abort: 'SIGQUIT' },
  });
  return `postgres://${USER}:${password}@${LOOPBACK}:${port}/postgres`;
}
