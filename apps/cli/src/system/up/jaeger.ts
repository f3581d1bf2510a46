import { findOnPath } from '@holdfast/programs';
import { freePort, LOOPBACK } from './ports';
import type { Supervisor } from './supervisor';

export interface Jaeger {
  readonly url: string;
  /** The OTEL_* variables that send a service's spans there. */
  readonly environment: NodeJS.ProcessEnv;
}

export function findJaeger(): string {
  const program = findOnPath('jaeger-all-in-one');
  if (!program) throw new Error('--jaeger needs jaeger-all-in-one on the PATH; conda-forge has a package of that name');
  return program;
}

/** Traces are kept in memory, and end with it. */
export async function startJaeger(supervisor: Supervisor, command: string): Promise<Jaeger> {
  const address = async () => `${LOOPBACK}:${await freePort()}`;
  const [query, zipkin] = [await address(), await address()];
  const args = [
    '--memory.max-traces=20000',
    `--query.http-server.host-port=${query}`,
    `--collector.zipkin.host-port=${zipkin}`,
  ];
  // Left alone, each of these would listen on every interface.
  for (const listener of [
    'admin.http',
    'query.grpc-server',
    'collector.grpc-server',
    'collector.http-server',
    'http-server',
  ])
    args.push(`--${listener}.host-port=${await address()}`);
  for (const processor of ['jaeger-compact', 'jaeger-binary', 'zipkin-compact'])
    args.push(`--processor.${processor}.server-host-port=${await address()}`);

  const url = `http://${query}`;
  // Both use fixed ports, which may be another program's: its traces of itself, and later versions' OTLP receiver.
  const options = { env: { JAEGER_DISABLED: 'true', COLLECTOR_OTLP_ENABLED: 'false' } };
  supervisor.keep({ name: 'jaeger', tier: 'server', command, args, options });
  return {
    url,
    environment: {
      HOLDFAST_JAEGER_URL: url,
      // Every Jaeger 1.x takes Zipkin's format; only later ones take OTLP.
      OTEL_TRACES_EXPORTER: 'zipkin',
      OTEL_EXPORTER_ZIPKIN_ENDPOINT: `http://${zipkin}/api/v2/spans`,
      OTEL_BSP_SCHEDULE_DELAY: process.env.OTEL_BSP_SCHEDULE_DELAY || '500',
    },
  };
}
