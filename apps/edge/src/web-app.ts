import type { Settings } from '@holdfast/service-host';
import type { FastifyInstance } from 'fastify';

export async function serveWebApp(_server: FastifyInstance, _settings: Settings): Promise<void> {}
