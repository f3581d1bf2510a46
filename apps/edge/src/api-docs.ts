import fastifyStatic from '@fastify/static';
import type { FastifyInstance } from 'fastify';
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

export interface OpenApi {
  /** A path with no `x-service` is the edge's own. */
  readonly paths: Readonly<Record<string, { readonly 'x-service'?: string }>>;
}

const POLICY = "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; frame-ancestors 'none'";

const PAGE = `<!doctype html>
<html lang="en">
  <meta charset="utf-8" />
  <meta name="viewport" content="width=device-width, initial-scale=1" />
  <title>Holdfast API</title>
  <link rel="icon" href="data:," />
  <link rel="stylesheet" href="/docs/ui/swagger-ui.css" />
  <div id="docs"></div>
  <script src="/docs/ui/swagger-ui-bundle.js"></script>
  <script src="/docs/start.js"></script>
</html>`;

const START = `SwaggerUIBundle({ url: '/openapi.json', dom_id: '#docs', deepLinking: true, validatorUrl: null });`;

/** The build writes it beside the apps. */
export function readOpenApi(): OpenApi {
  return JSON.parse(readFileSync(join(__dirname, '../../openapi.json'), 'utf8')) as OpenApi;
}

export async function serveApiDocs(server: FastifyInstance, openApi: OpenApi): Promise<void> {
  server.get('/openapi.json', () => openApi);
  server.get('/docs', (_request, reply) =>
    reply.header('content-security-policy', POLICY).type('text/html; charset=utf-8').send(PAGE),
  );
  server.get('/docs/start.js', (_request, reply) => reply.type('text/javascript').send(START));
  await server.register(fastifyStatic, {
    root: dirname(require.resolve('swagger-ui-dist/package.json')),
    prefix: '/docs/ui/',
    decorateReply: false,
    // The package's own pages load an example from another origin.
    allowedPath: (path) => path === '/swagger-ui.css' || path === '/swagger-ui-bundle.js',
  });
}
