import { eventually, splitOrder, startStack } from '@holdfast/testing';
import { SpanKind } from '@opentelemetry/api';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

// Zipkin's format, in which spans reach the Jaeger of tracing.check.ts, has no links.
test('over OTLP, hops are producer and consumer spans, and a commit links to what it wrote', async () => {
  const spans = [];
  const collector = createServer(async (request, response) => {
    const { resourceSpans } = await json(request);
    spans.push(...resourceSpans.flatMap(({ scopeSpans }) => scopeSpans.flatMap((scope) => scope.spans)));
    response.end('{}');
  });
  await once(collector.listen(0, '127.0.0.1').unref(), 'listening');
  const env = {
    OTEL_EXPORTER_OTLP_ENDPOINT: `http://127.0.0.1:${collector.address().port}`,
    OTEL_EXPORTER_OTLP_PROTOCOL: 'http/json',
    OTEL_BSP_SCHEDULE_DELAY: '100',
  };
  const stack = await startStack({ env });
  try {
    const store = await stack.newStore();
    const { traceId } = await store.create('/v1/checkouts', (await splitOrder(store)).order);
    await eventually(() => {
      // OTLP counts kinds from 1.
      const kindsOf = (verb: string) =>
        new Set(
          spans.filter((span) => span.traceId === traceId && span.name.startsWith(verb)).map(({ kind }) => kind - 1),
        );
      expect(kindsOf('send ')).toEqual(new Set([SpanKind.PRODUCER]));
      expect(kindsOf('process ')).toEqual(new Set([SpanKind.CONSUMER]));
      const commits = spans.filter(
        ({ name, links }) => name === 'commit' && links.some((link) => link.traceId === traceId),
      );
      expect(commits.length).toBeGreaterThanOrEqual(8);
      expect(commits.filter((commit) => commit.traceId === traceId || commit.parentSpanId)).toEqual([]);
    });
  } finally {
    await stack.stop();
    collector.close();
  }
});
