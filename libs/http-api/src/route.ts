import type { Identity, StoreProfile } from '@holdfast/contracts';
import type { Origin } from '@holdfast/event-store';
import { Req, RequestMapping, RequestMethod, Res } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import type { IncomingHttpHeaders } from 'node:http';
import type { Access } from './access';
import type { Shape } from './fields';
import type { Pipeline } from './pipeline';
import { documentRoute } from './route-docs';

export type Method = 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';

export interface RouteSpec {
  readonly summary: string;
  readonly description?: string;
  readonly access: Access;
  readonly query?: Shape;
  /** `file` takes up to 100 MB of any content type, and `bytes` up to 1 MB. Both arrive as a Buffer. */
  readonly body?: Shape | 'file' | 'bytes';
  /** The usual status: 200, or for a POST that needs a key 201. */
  readonly status?: number;
  /** A shape, or the media types of a reply that is not JSON. */
  readonly returns?: Shape | readonly string[];
  /** Other statuses that answer with the same shape, such as 202. */
  readonly alsoAnswers?: readonly number[];
  /** Needs no Idempotency-Key: a look-up, a sign-in or another system's webhook. Sandbox routes never need one. */
  readonly isKeyless?: boolean;
  /** Further request headers, with what they mean. */
  readonly headers?: Readonly<Record<string, string>>;
}

export interface RouteDefinition extends RouteSpec {
  readonly method: Method;
  readonly path: string;
  readonly status: number;
  readonly isSandbox: boolean;
  readonly needsKey: boolean;
}

/** A request that has passed authentication and validation. */
export interface Call<Body = undefined, Query = undefined> {
  readonly body: Body;
  readonly query: Query;
  /** The path's `:id`. */
  readonly id: string;
  readonly params: Readonly<Record<string, string>>;
  readonly headers: IncomingHttpHeaders;
  /** Throws on a public route. */
  readonly identity: Identity;
  /** Throws a 400 if the admin named no store. */
  readonly store: StoreProfile;
  /** Empty on a route that needs none. */
  readonly idempotencyKey: string;
  /** For commands that a route runs by itself, such as the chunks of an import. */
  origin(correlationId: string): Origin;
}

declare module 'fastify' {
  interface FastifyInstance {
    pipeline: Pipeline;
  }
}

/**
 * Declares a route with its documentation. The method gets a Call, and gives a Change, a RawReply or a body to send as JSON.
 * A route that needs a key and gives anything but a Change, as a dry run does, stores nothing.
 */
export function Route(method: Method, path: string, spec: RouteSpec): MethodDecorator {
  const isSandbox = path.startsWith('/v1/sandbox/');
  const needsKey = method !== 'GET' && !spec.isKeyless && !isSandbox;
  const route: RouteDefinition = {
    status: needsKey && method === 'POST' ? 201 : 200,
    ...spec,
    method,
    path,
    isSandbox,
    needsKey,
  };

  return (target, key, descriptor: PropertyDescriptor) => {
    const handle = descriptor.value as (call: Call<unknown, unknown>) => unknown;
    descriptor.value = function (this: object, request: FastifyRequest, reply: FastifyReply) {
      return request.server.pipeline.serve(route, request, reply, (call) => handle.call(this, call));
    };
    Object.defineProperty(descriptor.value, 'name', { value: key });
    Req()(target, key, 0);
    Res()(target, key, 1);
    for (const decorate of [
      RequestMapping({ path, method: RequestMethod[method] }),
      ...documentRoute(route, `${target.constructor.name}.${String(key)}`),
    ]) {
      decorate(target, key, descriptor);
    }
  };
}
