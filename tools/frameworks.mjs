// The frameworks that every service loads come as one file: finding their 2,000 modules was most of a start.
import { build } from 'esbuild';

const FRAMEWORKS = [
  '@nestjs/common',
  '@nestjs/core',
  '@nestjs/microservices',
  '@nestjs/platform-fastify',
  '@nestjs/swagger',
  'fastify',
  'nats',
  'prom-client',
  'rxjs',
  'typeorm',
];

/** What they import only for transports and features that Holdfast does not use. */
const UNUSED = [
  '@fastify/multipart',
  '@fastify/view',
  '@grpc/*',
  '@nestjs/platform-express',
  '@nestjs/websockets',
  'amqp-connection-manager',
  'amqplib',
  'class-transformer',
  'class-validator',
  'file-type',
  'ioredis',
  'kafkajs',
  'mqtt',
];

/** An esbuild plugin, for a bundle in dist/apps/NAME. */
export const fromFrameworksFile = {
  name: 'frameworks',
  setup(bundler) {
    const namespace = 'frameworks';
    bundler.onResolve({ filter: new RegExp(`^(${FRAMEWORKS.join('|')})$`) }, ({ path }) => ({ path, namespace }));
    bundler.onResolve({ filter: /./, namespace }, ({ path }) => ({ path, external: true }));
    bundler.onLoad({ filter: /./, namespace }, ({ path }) => ({
      contents: `module.exports = require('../frameworks.js')['${path}']();`,
    }));
  },
};

if (import.meta.main) {
  await build({
    stdin: {
      contents: FRAMEWORKS.map((name) => `exports['${name}'] = () => require('${name}');`).join('\n'),
      resolveDir: '.',
    },
    outfile: 'dist/apps/frameworks.js',
    bundle: true,
    platform: 'node',
    target: 'node26',
    // The apps import these too, and must get the same copy.
    external: ['@fastify/static', '@opentelemetry/api', 'pg', 'pino', 'reflect-metadata', ...UNUSED],
    // It is only ever given to createRequire, which takes a path as well.
    define: { 'import.meta.url': '__filename' },
    // Nest finds providers by their class names.
    keepNames: true,
    logLevel: 'warning',
  });
}
