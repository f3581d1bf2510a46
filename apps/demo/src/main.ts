import { createClient, HoldfastError } from '@holdfast/client';
import type { DemoState } from '@holdfast/contracts';
import { fastify, type FastifyError } from 'fastify';
import { adminOnly, refusal } from './admin-only';
import { Director } from './director';
import { seedTown, seedWelcome } from './seed';
import { Shoppers } from './shoppers';

const PROBES = ['/healthz', '/readyz'];

function setting(name: string): string {
  const value = process.env[name];
  if (!value) throw new Error(`${name} is not set`);
  return value;
}

async function start(): Promise<void> {
  const url = setting('HOLDFAST_URL');
  const admin = createClient({ url, key: setting('HOLDFAST_ADMIN_KEY') });
  const town = await seedTown(admin);
  const welcome = await seedWelcome(admin);
  const director = new Director(town, Number(process.env.HOLDFAST_DEMO_PAUSE_MS || 3000));
  const shoppers = new Shoppers(town, () => director.isBusy);
  // The last process may have died in the middle of a scenario.
  await director.repair();

  const server = fastify({ bodyLimit: 1024 });
  for (const path of PROBES) server.get(path, () => ({ ok: true }));
  const requireAdmin = adminOnly(url);
  server.addHook('onRequest', async (request) => {
    if (!PROBES.includes(request.url)) await requireAdmin(request);
  });
  server.setNotFoundHandler(() => Promise.reject(refusal(404, 'not_found', 'The demo has no such route.')));
  server.setErrorHandler((error: FastifyError, _request, reply) => {
    const status = error.statusCode ?? 500;
    const { problem } =
      error instanceof HoldfastError
        ? error
        : refusal(status, status < 500 ? 'invalid_request' : 'internal', error.message);
    return reply
      .code(problem.status || 503)
      .type('application/problem+json')
      .send(problem);
  });

  const state = (): DemoState => ({
    bankId: town.bankId,
    shops: Object.fromEntries(Object.entries(town.shops).map(([shop, { id }]) => [shop, id])) as DemoState['shops'],
    ...director.describe(),
  });
  server.get('/welcome', () => welcome);
  server.get('/v1/demo/town', state);
  server.post('/v1/demo/watchers', () => (shoppers.noticeWatcher(), {}));
  server.post<{ Params: { name: string }; Body?: { point?: unknown } | null }>(
    '/v1/demo/scenarios/:name',
    ({ params, body }, reply) => {
      director.start(params.name, body?.point);
      return reply.code(202).send(state());
    },
  );

  await server.listen({ port: Number(process.env.PORT || 8080), host: process.env.HOST || '127.0.0.1' });
}

export default { start };
