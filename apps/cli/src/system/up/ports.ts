import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:net';

export const LOOPBACK = '127.0.0.1';

const picked = new Set<number>();

/** Gives the code of the error that listening there ends with, if any. */
async function tryListening(port: number): Promise<string | undefined> {
  const server = createServer().listen(port, LOOPBACK);
  try {
    await once(server, 'listening');
  } catch (error) {
    return (error as NodeJS.ErrnoException).code;
  }
  await once(server.close(), 'close');
  return undefined;
}

/** Below the range of outgoing connections, one of which could take the port while its process restarts. */
export async function freePort(): Promise<number> {
  for (;;) {
    const port = randomInt(12_000, 32_000);
    if (picked.has(port)) continue;
    picked.add(port);
    const failure = await tryListening(port);
    if (!failure) return port;
    if (failure !== 'EADDRINUSE') throw new Error(`cannot listen on ${LOOPBACK} (${failure})`);
  }
}

export async function claimPort(port: number): Promise<number> {
  if (port === 0) return freePort();
  const failure = await tryListening(port);
  const reason = failure === 'EADDRINUSE' ? 'is in use' : `cannot be used (${failure})`;
  if (failure) throw new Error(`port ${port} ${reason}; choose another with --port`);
  picked.add(port);
  return port;
}
