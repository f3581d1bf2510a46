import type { Answer, Runner } from '@holdfast/event-store';
import { isRefusal } from '@holdfast/rules';
import type { Keyring } from '@holdfast/secrets';
import { acceptTraceparent, log, metrics, SpanKind, startSpan, traceIdOf } from '@holdfast/telemetry';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { Histogram } from 'prom-client';
import type { Authenticator } from './authenticator';
import { Change, RawReply, type ChangeSpec } from './change';
import { HttpCall } from './http-call';
import { Problem, sendProblem } from './problem';
import type { Call, RouteDefinition } from './route';

const requestSeconds = new Histogram({
  name: 'holdfast_http_request_duration_seconds',
  help: 'Time from the arrival of a request to its answer.',
  registers: [metrics],
  labelNames: ['method', 'route', 'status'],
  buckets: [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10],
});

/** What every route goes through: authentication, validation, idempotency, tracing and errors. */
export class Pipeline {
  constructor(
    private readonly authenticator: Authenticator,
    private readonly runner: Runner,
    private readonly keyring: Keyring,
    private readonly isSandboxOn: boolean,
  ) {}

  attachTo(server: FastifyInstance): void {
    server.decorate<Pipeline>('pipeline', this);
    // Routes read their own bodies, after authentication and under their own limits.
    server.removeAllContentTypeParsers();
    server.addContentTypeParser('*', (_request, _payload, done) => done(null));
  }

  async serve(
    route: RouteDefinition,
    request: FastifyRequest,
    reply: FastifyReply,
    handle: (call: Call<unknown, unknown>) => unknown,
  ): Promise<void> {
    const { method, path } = route;
    const startedAtMs = performance.now();
    const span = startSpan(`${method} ${path}`, SpanKind.SERVER, acceptTraceparent(request.headers.traceparent));
    try {
      if (route.isSandbox && !this.isSandboxOn) throw new Problem(404, 'not_found', 'No such route.');
      const identity =
        route.access === 'public' ? undefined : await this.authenticator.identify(request.headers, method);
      const call = new HttpCall(route, request, identity, span.traceparent);
      await call.admit();
      const result = await handle(call);
      if (result instanceof Change) this.sendAnswer(reply, await this.run(call, result.spec), result.spec);
      else if (result instanceof RawReply) reply.status(result.status).headers(result.headers).send(result.body);
      else reply.status(route.status).send(result);
    } catch (error) {
      sendProblem(reply, error, traceIdOf(span.traceparent));
    }
    const status = reply.statusCode;
    span.end({ 'http.request.method': method, 'http.route': path, 'http.response.status_code': status }, status >= 500);
    log.debug({ method, route: path, status, traceId: traceIdOf(span.traceparent) }, 'answered');
    requestSeconds.observe({ method, route: path, status }, (performance.now() - startedAtMs) / 1000);
  }

  private async run(
    call: HttpCall,
    { resourceId, correlationId = resourceId, storeId = call.storeId, command, reply, secrets }: ChangeSpec,
  ): Promise<Answer> {
    const { keyring } = this;
    if (!call.idempotencyKey) throw new Error('a route without a key must run its command by itself');
    const file = Buffer.isBuffer(call.body) ? keyring.hash('file', call.body) : '';
    const answer = await this.runner.request(
      {
        recordId: keyring.hash('idempotency key', `${call.storeId} ${call.idempotencyKey}`),
        fingerprint: keyring.hash('request', call.describe() + file),
        sealed: secrets ? keyring.seal(JSON.stringify(secrets)) : null,
        origin: { ...call.origin(correlationId), storeId },
        resourceId,
        command,
        reply,
      },
      call.waitMs,
    );
    if (isRefusal(answer)) throw Problem.of(answer);
    return answer;
  }

  private sendAnswer(
    reply: FastifyReply,
    { status, body, sealed, resourceId, isReplay }: Answer,
    spec: ChangeSpec,
  ): void {
    if (isReplay) reply.header('idempotent-replayed', 'true');
    if (status === 202) reply.header('retry-after', '1');
    if (spec.location && (status === 201 || status === 202)) reply.header('location', spec.location(resourceId));
    if (body === null) return void reply.status(status).send();

    if (status < 300 && spec.headers) reply.headers(spec.headers(JSON.parse(body) as object));
    if (status < 300 && sealed) {
      const [shown, secrets] = [JSON.parse(body) as object, JSON.parse(this.keyring.open(sealed)) as object];
      body = JSON.stringify(spec.reveal?.(shown, secrets) ?? { ...shown, ...secrets });
      reply.header('cache-control', 'no-store');
    }
    reply
      .status(status)
      .type(status < 400 ? 'application/json; charset=utf-8' : 'application/problem+json')
      .send(body);
  }
}
