import { mkdirSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { open, rename, rm } from 'node:fs/promises';
import { uptime } from 'node:os';
import { join } from 'node:path';

const LOCK = 'lock';
const openHere = new Set<string>();

const codeOf = (error: unknown) => (error as NodeJS.ErrnoException).code;
const bootTimeSeconds = () => Math.round(Date.now() / 1000 - uptime());

/** After a reboot, or in a container, a dead holder's process id may belong to something else. */
function isHeldByAnother(lock: string): boolean {
  const [pid = 0, bootedAt = 0] = lock.split(' ').map(Number);
  if (!pid || pid === process.pid || Math.abs(bootedAt - bootTimeSeconds()) > 30) return false;
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}

/** JSON files that are whole or absent after a power cut, in a folder that one terminal has to itself. */
export class Folder {
  private readonly path: string;

  constructor(path: string) {
    mkdirSync(path, { recursive: true, mode: 0o700 });
    this.path = realpathSync(path);
    const lock = join(this.path, LOCK);
    const take = () => writeFileSync(lock, `${process.pid} ${bootTimeSeconds()}`, { flag: 'wx' });
    try {
      take();
    } catch (error) {
      if (codeOf(error) !== 'EEXIST') throw error;
      if (openHere.has(this.path) || isHeldByAnother(readFileSync(lock, 'utf8')))
        throw new Error(`another terminal is using ${path}; each needs a folder of its own`, { cause: error });
      rmSync(lock);
      take();
    }
    openHere.add(this.path);
  }

  readAll<Content>(prefix: string): Content[] {
    const names = readdirSync(this.path).filter((name) => name.startsWith(prefix) && name.endsWith('.json'));
    return names.map((name) => {
      const file = join(this.path, name);
      try {
        return JSON.parse(readFileSync(file, 'utf8')) as Content;
      } catch (cause) {
        throw new Error(`${file} cannot be read; repair it or move it away`, { cause });
      }
    });
  }

  async write(name: string, content: object): Promise<void> {
    const draft = join(this.path, `${name}.draft`);
    const file = await open(draft, 'w', 0o600);
    try {
      await file.writeFile(JSON.stringify(content));
      await file.sync();
    } finally {
      await file.close();
    }
    await rename(draft, join(this.path, `${name}.json`));
    await this.flush();
  }

  async remove(name: string): Promise<void> {
    await rm(join(this.path, `${name}.json`), { force: true });
    await this.flush();
  }

  close(): void {
    if (openHere.delete(this.path)) rmSync(join(this.path, LOCK), { force: true });
  }

  /** A new or removed name is durable only once its folder is flushed, which Windows does not offer. */
  private async flush(): Promise<void> {
    if (process.platform === 'win32') return;
    const folder = await open(this.path, 'r');
    await folder.sync().finally(() => folder.close());
  }
}
