import { SERVICES } from '@holdfast/contracts';
import { Problem } from '@holdfast/http-api';
import { requiredSetting } from '@holdfast/service-host';
import type { FastifyInstance } from 'fastify';
import type { OpenApi } from '../api-docs';
import { Upstream } from './upstream';

const METHODS = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE'] as const;

function upstreamOf(name: string): Upstream {
  return new Upstream(name, requiredSetting(`HOLDFAST_${name.toUpperCase().replace('-', '_')}_URL`).split(','));
}

/** Sends each path of the OpenAPI document to the service that declared it. */
export function serveProxy(server: FastifyInstance, { paths }: OpenApi): void {
  const upstreams = new Map<string | undefined, Upstream>(SERVICES.map((name) => [name, upstreamOf(name)]));
  for (const [path, item] of Object.entries(paths)) {
    const upstream = upstreams.get(item['x-service']);
    if (!upstream) continue;
    const url = path.replace(/\{(\w+)\}/g, ':$1');
    const allowed = METHODS.filter((method) => method.toLowerCase() in item);
    const others = METHODS.filter((method) => !allowed.includes(method));
    server.route({ method: allowed, url, handler: (request, reply) => upstream.forward(request, reply) });
    // With the sandbox off its routes must look absent, and only their service knows whether it is.
    if (others.length === 0 || path.startsWith('/v1/sandbox/')) continue;
    server.route({
      method: others,
      url,
      handler(_request, reply) {
        reply.header('allow', allowed.join(', '));
        throw new Problem(405, 'method_not_allowed', `${path} takes ${allowed.join(' or ')}.`);
      },
    });
  }

  if (!process.env.HOLDFAST_DEMO_URL) return;
  const demo = upstreamOf('demo');
  server.all('/v1/demo/*', (request, reply) => demo.forward(request, reply));
}
