import type { Identity, StoreProfile } from '@holdfast/contracts';
import type { Origin } from '@holdfast/event-store';
import type { FastifyRequest } from 'fastify';
import type { IncomingHttpHeaders } from 'node:http';
import { STORE_ACCESS } from './access';
import { canonicalJson, MAX_JSON_BYTES, MAX_UPLOAD_BYTES, parseJson, readBody } from './body';
import { isStorableText } from './fields';
import { Problem } from './problem';
import type { Call, RouteDefinition } from './route';
import { validated } from './validation';

const DEFAULT_WAIT_SECONDS = 10;
const MAX_WAIT_SECONDS = 60;

class Nothing {}

/** A key means the same bare or quoted. */
export function bareKey(key: string): string {
  return /^"(.*)"$/.exec(key)?.[1] ?? key;
}

export class HttpCall implements Call<unknown, unknown> {
  body: unknown;
  query: unknown;
  idempotencyKey = '';
  readonly params: Record<string, string>;
  readonly headers: IncomingHttpHeaders;

  constructor(
    private readonly route: RouteDefinition,
    private readonly request: FastifyRequest,
    private readonly caller: Identity | undefined,
    private readonly traceparent: string,
  ) {
    this.params = request.params as Record<string, string>;
    this.headers = request.headers;
  }

  get id(): string {
    return this.params.id ?? '';
  }

  get identity(): Identity {
    if (!this.caller) throw new Error('a public route has no identity');
    return this.caller;
  }

  get store(): StoreProfile {
    const { store } = this.identity;
    if (!store)
      throw new Problem(400, 'store_required', 'With the admin key, name the store in the Holdfast-Store header.');
    return store;
  }

  /** Admin routes act on the installation, whatever store a header names. */
  get storeId(): string | null {
    return this.route.access === 'admin' ? null : (this.caller?.store?.id ?? null);
  }

  get waitMs(): number {
    const seconds = /(?:^|[,\s])wait\s*=\s*"?(\d+)/i.exec(String(this.headers.prefer ?? ''))?.[1];
    return Math.min(Number(seconds ?? DEFAULT_WAIT_SECONDS), MAX_WAIT_SECONDS) * 1000;
  }

  origin(correlationId: string): Origin {
    const { method, path } = this.route;
    return {
      storeId: this.storeId,
      correlationId,
      actor: this.caller?.keyId ?? null,
      cause: `${method} ${path}`,
      traceparent: this.traceparent,
    };
  }

  /** What makes two requests the same, apart from an uploaded file. */
  describe(): string {
    const { method, path } = this.route;
    return `${method} ${path} ${canonicalJson([this.params, this.query, Buffer.isBuffer(this.body) ? null : this.body])}`;
  }

  /** The body is read last, so that a caller who may not use the route cannot make us hold it. */
  async admit(): Promise<void> {
    const { route, request } = this;
    this.authorize();
    if (route.needsKey) this.readKey();
    if (!Object.values(this.params).every(isStorableText)) throw new Problem(404, 'not_found', 'No such id.');
    this.query =
      route.query || request.url.includes('?') ? validated(route.query ?? Nothing, request.query, 'query') : {};
    if (route.method === 'GET') return;
    const bytes = await readBody(request.raw, route.body === 'file' ? MAX_UPLOAD_BYTES : MAX_JSON_BYTES);
    this.body = typeof route.body === 'string' ? bytes : validated(route.body ?? Nothing, parseJson(bytes));
  }

  private authorize(): void {
    const { access } = this.route;
    if (access === 'public' || access === 'any') return;
    const { role } = this.identity;
    if (role === 'admin') return void (access === 'admin' || this.store);
    if (access === 'admin') throw new Problem(403, 'forbidden', 'Only the admin key may do this.');
    const roles: readonly string[] = STORE_ACCESS[access];
    if (!roles.includes(role))
      throw new Problem(
        403,
        'forbidden',
        `A key with the role ${role} may not do this; it takes ${roles.join(' or ')}.`,
      );
  }

  private readKey(): void {
    this.idempotencyKey = bareKey(String(this.headers['idempotency-key'] ?? ''));
    if (!this.idempotencyKey)
      throw new Problem(
        400,
        'idempotency_key_missing',
        'Send an Idempotency-Key header, so that this request is safe to repeat.',
      );
    if (this.idempotencyKey.length > 255) throw Problem.invalid('Idempotency-Key', 'must be at most 255 characters');
  }
}
