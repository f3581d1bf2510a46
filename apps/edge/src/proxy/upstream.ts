import { Problem, sendProblem } from '@holdfast/http-api';
import type { FastifyReply, FastifyRequest } from 'fastify';
import type { IncomingMessage } from 'node:http';
import { PassThrough } from 'node:stream';
import { Pool, type Dispatcher } from 'undici';

/** A body up to this size is held, so that another replica can be tried. A larger one is streamed. */
const MAX_HELD_BYTES = 64 * 1024;
const AVOID_FAILED_MS = 500;
const HOP_BY_HOP = new Set([
  'connection',
  'keep-alive',
  'proxy-connection',
  'te',
  'transfer-encoding',
  'upgrade',
  'expect',
]);

interface Replica {
  readonly pool: Pool;
  avoidUntilMs: number;
}

/** Of a flat list of names and values, those that are meant for the far end. */
function endToEnd(headers: readonly (string | Buffer)[]): string[] {
  const kept: string[] = [];
  for (let index = 0; index < headers.length; index += 2) {
    const name = headers[index]!.toString('latin1');
    if (!HOP_BY_HOP.has(name.toLowerCase())) kept.push(name, headers[index + 1]!.toString('latin1'));
  }
  return kept;
}

/** Its own stream, so that a service which answers early and hangs up does not take the caller's connection with it. */
function streamOf(request: IncomingMessage): PassThrough {
  const body = request.pipe(new PassThrough());
  request.on('error', (error) => body.destroy(error));
  return body.on('error', () => undefined).on('close', () => request.unpipe(body).resume());
}

/** The replicas of one service, used in turn. */
export class Upstream {
  private readonly replicas: Replica[];
  private turn = 0;

  constructor(
    private readonly name: string,
    urls: readonly string[],
  ) {
    this.replicas = urls.map((url) => ({ pool: new Pool(url.trim(), { connectTimeout: 3000 }), avoidUntilMs: 0 }));
  }

  forward(request: FastifyRequest, reply: FastifyReply): void {
    const { raw, headers } = request;
    const bytes = headers['transfer-encoding'] ? Infinity : Number(headers['content-length'] ?? 0);
    // One more than the replicas, since a kept connection may have been closed just as it was used.
    const tries = this.replicas.length + 1;
    if (bytes === 0) return this.send(raw, reply, null, tries);
    if (bytes > MAX_HELD_BYTES) return this.send(raw, reply, streamOf(raw), 1);
    const chunks: Buffer[] = [];
    raw.on('data', (chunk: Buffer) => chunks.push(chunk));
    raw.on('end', () => this.send(raw, reply, Buffer.concat(chunks), tries));
  }

  private next(): Replica {
    const nowMs = Date.now();
    const healthy = this.replicas.filter(({ avoidUntilMs }) => avoidUntilMs <= nowMs);
    const choices = healthy.length > 0 ? healthy : this.replicas;
    return choices[this.turn++ % choices.length]!;
  }

  private send(request: IncomingMessage, reply: FastifyReply, body: Buffer | PassThrough | null, tries: number): void {
    const replica = this.next();
    const response = reply.raw;
    const method = request.method as Dispatcher.HttpMethod;
    replica.pool.dispatch(
      { path: request.url!, method, headers: endToEnd(request.rawHeaders), body, idempotent: true },
      {
        onRequestStart: () => undefined,
        onResponseStart({ rawHeaders }, status) {
          if (status < 200) return;
          reply.hijack();
          response.writeHead(status, [...endToEnd(rawHeaders as Buffer[]), 'x-content-type-options', 'nosniff']);
        },
        onResponseData(upstream, chunk) {
          if (response.destroyed) return upstream.abort(new Error('the caller left'));
          if (response.write(chunk)) return;
          upstream.pause();
          const goOn = () => (response.off('drain', goOn).off('close', goOn), upstream.resume());
          response.on('drain', goOn).on('close', goOn);
        },
        onResponseEnd: () => response.end(),
        onResponseError: (_upstream, error: NodeJS.ErrnoException) => {
          if (response.headersSent || response.destroyed) return void response.destroy();
          replica.avoidUntilMs = Date.now() + AVOID_FAILED_MS;
          // Without a key, a request that may have arrived must not arrive twice.
          const mayRepeat = method === 'GET' || 'idempotency-key' in request.headers || error.syscall === 'connect';
          if (tries > 1 && mayRepeat) return this.send(request, reply, body, tries - 1);
          const detail = `The ${this.name} service did not answer. Repeat the request, with the same Idempotency-Key if it has one.`;
          sendProblem(reply, new Problem(503, 'unavailable', detail, { retryAfterSeconds: 1 }));
        },
      },
    );
  }
}
