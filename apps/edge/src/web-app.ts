import fastifyStatic from '@fastify/static';
import type { Authenticator } from '@holdfast/http-api';
import type { FastifyInstance } from 'fastify';
import { join } from 'node:path';

/** The build writes it beside this app. */
const ROOT = join(__dirname, '../web');
const PAGES = ['/', '/sign-in', '/office', '/office/*', '/inspect/*'];

const HEADERS = {
  'content-security-policy': [
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self'",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
  ].join('; '),
  'cross-origin-opener-policy': 'same-origin',
  'referrer-policy': 'no-referrer',
  'x-content-type-options': 'nosniff',
};

export async function serveWebApp(server: FastifyInstance, authenticator: Authenticator): Promise<void> {
  await server.register(async (web) => {
    web.addHook('onRequest', async (_request, reply) => void reply.headers(HEADERS));
    // The name of each asset holds a hash of its content.
    await web.register(fastifyStatic, {
      root: join(ROOT, 'assets'),
      prefix: '/assets/',
      immutable: true,
      maxAge: '1y',
    });
    for (const page of PAGES)
      web.get(page, (_request, reply) => reply.sendFile('index.html', ROOT, { immutable: false, maxAge: 0 }));

    web.get('/installation.json', async ({ headers, method }, reply) => {
      await authenticator.identify(headers, method);
      reply.header('cache-control', 'no-store');
      return {
        hasDemo: Boolean(process.env.HOLDFAST_DEMO_URL),
        jaegerUrl: process.env.HOLDFAST_JAEGER_URL || undefined,
      };
    });
  });
}
