import {
  ROOT_CONTEXT,
  SpanStatusCode,
  trace,
  type Attributes,
  type SpanContext,
  type SpanKind,
  type Tracer,
} from '@opentelemetry/api';
import { randomUUID } from 'node:crypto';

export { SpanKind } from '@opentelemetry/api';

const TRACEPARENT = /^00-(?!0{32})[0-9a-f]{32}-(?!0{16})[0-9a-f]{16}-[0-9a-f]{2}$/;

let tracer: Tracer | undefined;

export interface Span {
  /** W3C trace context for whatever this span causes. */
  readonly traceparent: string;
  end(attributes?: Attributes, error?: unknown): void;
}

/** Starts the SDK if the standard OTEL_* variables name somewhere to send spans. Gives a function that flushes and stops it. */
export async function startTracing(serviceName: string): Promise<() => Promise<void>> {
  const { OTEL_SDK_DISABLED, OTEL_TRACES_EXPORTER, OTEL_EXPORTER_OTLP_ENDPOINT, OTEL_EXPORTER_OTLP_TRACES_ENDPOINT } =
    process.env;
  const destination = OTEL_TRACES_EXPORTER || OTEL_EXPORTER_OTLP_TRACES_ENDPOINT || OTEL_EXPORTER_OTLP_ENDPOINT;
  if (!destination || destination === 'none' || OTEL_SDK_DISABLED === 'true') return () => Promise.resolve();

  const { NodeSDK } = await import('@opentelemetry/sdk-node');
  const sdk = new NodeSDK({ serviceName, metricReaders: [], logRecordProcessors: [] });
  sdk.start();
  tracer = trace.getTracer('holdfast');
  return () => sdk.shutdown();
}

export function isTracing(): boolean {
  return tracer !== undefined;
}

/** With no exporter this records nothing, and still hands the trace context on. */
export function startSpan(
  name: string,
  kind: SpanKind,
  parent: string | undefined,
  attributes?: Attributes,
  links?: readonly string[],
): Span {
  if (!tracer) return { traceparent: parent ?? newTraceparent(), end: () => undefined };

  const context = parent ? trace.setSpanContext(ROOT_CONTEXT, spanContextOf(parent)) : ROOT_CONTEXT;
  const span = tracer.startSpan(
    name,
    { kind, attributes, links: links?.map((link) => ({ context: spanContextOf(link) })) },
    context,
  );
  const { traceId, spanId, traceFlags } = span.spanContext();
  return {
    traceparent: `00-${traceId}-${spanId}-0${traceFlags & 1}`,
    end(lateAttributes, error) {
      if (lateAttributes) span.setAttributes(lateAttributes);
      if (error)
        span.setStatus({ code: SpanStatusCode.ERROR, message: error instanceof Error ? error.message : undefined });
      span.end();
    },
  };
}

/** The caller's trace context, if it is well formed. */
export function acceptTraceparent(header: unknown): string | undefined {
  return typeof header === 'string' && TRACEPARENT.test(header) ? header : undefined;
}

export function traceIdOf(traceparent: string): string {
  return traceparent.slice(3, 35);
}

export function newTraceparent(): string {
  const traceId = randomUUID().replaceAll('-', '');
  return `00-${traceId}-${traceId.slice(16)}-01`;
}

function spanContextOf(traceparent: string): SpanContext {
  return {
    traceId: traceIdOf(traceparent),
    spanId: traceparent.slice(36, 52),
    traceFlags: parseInt(traceparent.slice(53), 16),
    isRemote: true,
  };
}
