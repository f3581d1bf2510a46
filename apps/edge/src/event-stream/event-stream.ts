import type { Authenticator } from '@holdfast/http-api';
import type { Bus, Queries } from '@holdfast/messaging';
import type { FastifyInstance } from 'fastify';

export function serveEventStream(
  _server: FastifyInstance,
  _machinery: { bus: Bus; queries: Queries; authenticator: Authenticator },
): void {}
