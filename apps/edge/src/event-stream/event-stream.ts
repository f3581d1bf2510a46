import { EVERY_STORE } from '@holdfast/contracts';
import { Problem, Text, validated, type Authenticator } from '@holdfast/http-api';
import type { Bus } from '@holdfast/messaging';
import type { FastifyInstance } from 'fastify';
import type { ServerResponse } from 'node:http';
import { Hub } from './hub';
import { Viewer } from './viewer';

const MAX_STREAMS = 2000;
const MAX_STREAMS_PER_KEY = 100;
const RECHECK_KEY_MS = 500;
/** Proxies close a connection that stays silent. */
const KEEP_ALIVE_MS = 15_000;
const HEADERS = {
  'content-type': 'text/event-stream; charset=utf-8',
  'cache-control': 'no-store, no-transform',
  'x-accel-buffering': 'no',
};

class StreamQuery {
  /** A browser's EventSource cannot send Holdfast-Store. */
  @Text({ max: 64, optional: true }) storeId?: string;
}

export function serveEventStream(
  server: FastifyInstance,
  { bus, authenticator }: { bus: Bus; authenticator: Authenticator },
): void {
  const hub = new Hub(bus);
  const keyIds = new Map<ServerResponse, string>();

  function requireRoom(keyId: string): void {
    const held = [...keyIds.values()].filter((holder) => holder === keyId).length;
    if (held < MAX_STREAMS_PER_KEY && keyIds.size < MAX_STREAMS) return;
    const detail = `At most ${MAX_STREAMS_PER_KEY} event streams may be open for one key, and ${MAX_STREAMS} in all.`;
    throw new Problem(429, 'too_many_streams', detail, { retryAfterSeconds: 5 });
  }

  server.get('/v1/events/stream', { exposeHeadRoute: false }, async (request, reply) => {
    const { storeId } = validated(StreamQuery, request.query, 'query');
    const headers = storeId ? { ...request.headers, 'holdfast-store': storeId } : request.headers;
    const { keyId, role, store } = await authenticator.identify(headers, 'GET');
    requireRoom(keyId);

    const response = reply.hijack().raw;
    if (request.socket.destroyed) return;
    response.writeHead(200, HEADERS).write('retry: 1000\n');
    const viewer = new Viewer(role, response);
    const leave = hub.join(store?.id ?? EVERY_STORE, viewer, headers['last-event-id']?.toString());
    const endIfRevoked = (error: unknown) => error instanceof Problem && response.end();
    const timers = [
      setInterval(() => void authenticator.identify(headers, 'GET').catch(endIfRevoked), RECHECK_KEY_MS),
      setInterval(() => viewer.write(':\n\n'), KEEP_ALIVE_MS),
    ];
    keyIds.set(response, keyId);
    response.on('close', () => {
      timers.forEach(clearInterval);
      keyIds.delete(response);
      leave();
    });
  });

  server.addHook('preClose', (done) => {
    for (const response of keyIds.keys()) response.end();
    done();
  });
}
