import { Authenticator, Problem, sendProblem } from '@holdfast/http-api';
import { Bus, Queries } from '@holdfast/messaging';
import { Keyring } from '@holdfast/secrets';
import { serveHealth, Settings, stopOnSignal } from '@holdfast/service-host';
import { log } from '@holdfast/telemetry';
import { fastify, type FastifyReply } from 'fastify';
import { setTimeout as sleep } from 'node:timers/promises';
import { readOpenApi, serveApiDocs } from './api-docs';
import { serveEventStream } from './event-stream/event-stream';
import { serveProxy } from './proxy/routes';
import { serveWebApp } from './web-app';

/** Longer than a request waits for its saga by default. */
const DRAIN_MS = 12_000;

async function start(): Promise<void> {
  const settings = new Settings();
  log.setBindings({ service: 'edge' });
  const bus = await Bus.connect(settings.natsUrl, 'edge');
  const queries = new Queries(settings.natsUrl);
  const authenticator = new Authenticator(new Keyring(settings.secret), settings.adminKey, queries, bus);

  const server = fastify({
    return503OnClosing: false,
    frameworkErrors: (error: unknown, _request: unknown, reply: FastifyReply) => sendProblem(reply, error),
  });
  // Bodies pass through unread: each service applies its own limits.
  server.removeAllContentTypeParsers();
  server.addContentTypeParser('*', (_request, _payload, done) => done(null));
  server.setErrorHandler((error, _request, reply) => sendProblem(reply, error));
  server.setNotFoundHandler((_request, reply) =>
    sendProblem(reply, new Problem(404, 'not_found', 'No such route. /docs lists them all.')),
  );

  const openApi = readOpenApi();
  // Payments pass through without the bus, so only a client that has given up on it counts against the edge.
  serveHealth(server, 'edge', { isAlive: () => !bus.isClosed, isReady: () => true });
  serveProxy(server, openApi);
  await serveApiDocs(server, openApi);
  serveEventStream(server, { bus, authenticator });
  await serveWebApp(server, authenticator);

  await server.listen(settings.listener);
  log.info({ port: settings.port }, 'serving');
  stopOnSignal(async () => {
    // A connection that falls idle after close() began would otherwise stay until its keep-alive ends.
    setInterval(() => server.server.closeIdleConnections(), 50);
    await Promise.race([server.close(), sleep(DRAIN_MS)]);
  });
}

export default { start };
