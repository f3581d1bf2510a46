import { metrics as register } from '@holdfast/telemetry';
import type { FastifyInstance } from 'fastify';
import { collectDefaultMetrics } from 'prom-client';

export interface Health {
  /** False if only a restart can help. */
  isAlive(): boolean;
  isReady(): boolean | Promise<boolean>;
}

export function serveHealth(server: FastifyInstance, service: string, health: Health): void {
  register.setDefaultLabels({ service });
  collectDefaultMetrics({ register, eventLoopMonitoringPrecision: 200 });
  server.get('/healthz', (_request, reply) =>
    reply.status(health.isAlive() ? 200 : 503).send({ ok: health.isAlive() }),
  );
  server.get('/readyz', async (_request, reply) => {
    const ok = await health.isReady();
    return reply.status(ok ? 200 : 503).send({ ok });
  });
  server.get('/metrics', async (_request, reply) => reply.type(register.contentType).send(await register.metrics()));
}
