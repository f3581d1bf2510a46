import { fastify } from 'fastify';
import { orderOf } from './saga.mjs';

export async function serve(run) {
  const server = fastify().post('/v1/checkouts', ({ headers, body }) => run(orderOf(headers['idempotency-key'], body)));
  await server.listen({ host: '127.0.0.1', port: Number(process.env.PORT) });
  process.send('ready');
}
