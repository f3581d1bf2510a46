import type { HoldfastClient } from '@holdfast/client';
import type { StreamNotices } from '@holdfast/contracts';
import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';

/** Follows the event stream until the signal, and keeps when each process of one service was last heard. */
export async function followPulse(
  admin: HoldfastClient,
  service: string,
  signal: AbortSignal,
): Promise<ReadonlyMap<string, number>> {
  const heardAtMs = new Map<string, number>();
  const input = Readable.fromWeb((await admin.download('/v1/events/stream')).body!, { signal });
  let previous = '';
  createInterface({ input })
    .on('error', () => undefined)
    .on('line', (line) => {
      if (previous === 'event: heartbeat') {
        const heartbeat = JSON.parse(line.slice('data:'.length)) as StreamNotices['heartbeat'];
        if (heartbeat.service === service) heardAtMs.set(heartbeat.instance, Date.now());
      }
      previous = line;
    });
  return heardAtMs;
}
