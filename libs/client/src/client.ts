import { HoldfastError, type Problem } from './error';
import { isPassing, isUnfinished, pause, pauseBeforeMs } from './repeats';
import type { Arguments, FileBody, ItemOf, Method, PathsOf, ResultOf, SendOptions } from './routes';

export interface ClientOptions extends Pick<SendOptions, 'retryForMs' | 'timeoutMs'> {
  /** Such as `http://127.0.0.1:8080`. */
  readonly url: string;
  /** Absent in Holdfast's own web app, whose cookie is sent instead. */
  readonly key?: string;
  /** With the admin key: the store to act for. */
  readonly storeId?: string;
  readonly fetch?: typeof fetch;
}

export interface Answer<Body> {
  readonly status: number;
  readonly headers: Headers;
  readonly body: Body;
}

interface Options extends SendOptions {
  readonly path?: Readonly<Record<string, string>>;
  readonly query?: Readonly<Record<string, string | number | boolean | undefined>>;
  readonly body?: unknown;
}

type Reader = (response: Response) => unknown;

export function newIdempotencyKey(): string {
  // Browsers offer randomUUID only over HTTPS.
  return Array.from(crypto.getRandomValues(new Uint32Array(4)), (word) => word.toString(16).padStart(8, '0')).join('');
}

function isFile(body: unknown): body is FileBody {
  return typeof body === 'string' || ArrayBuffer.isView(body) || /Blob|File|ArrayBuffer/.test({}.toString.call(body));
}

function readBody(response: Response): Promise<unknown> | undefined {
  if (response.status === 204) return undefined;
  return response.headers.get('content-type')?.includes('json') ? response.json() : response.text();
}

function ownProblem(status: number, code: string, detail: string): Problem {
  return { type: 'about:blank', title: code, status, code, detail };
}

/**
 * Each call gives the reply's body or throws a HoldfastError. It repeats the request under one idempotency key while the
 * work is unfinished or the service is away. Work that is still unfinished after `retryForMs` is given as it stands.
 */
export class HoldfastClient {
  // Truly private, so that logging a client does not show its key.
  readonly #options: ClientOptions;

  constructor(options: ClientOptions) {
    this.#options = { ...options, url: options.url.replace(/\/+$/, '') };
  }

  /** With the admin key: a client that acts for one store. */
  forStore(storeId: string): HoldfastClient {
    return new HoldfastClient({ ...this.#options, storeId });
  }

  async get<Path extends PathsOf<'get'>>(path: Path, ...options: Arguments<'get', Path>) {
    return (await this.request('get', path, ...options)).body;
  }

  async post<Path extends PathsOf<'post'>>(path: Path, ...options: Arguments<'post', Path>) {
    return (await this.request('post', path, ...options)).body;
  }

  async put<Path extends PathsOf<'put'>>(path: Path, ...options: Arguments<'put', Path>) {
    return (await this.request('put', path, ...options)).body;
  }

  async patch<Path extends PathsOf<'patch'>>(path: Path, ...options: Arguments<'patch', Path>) {
    return (await this.request('patch', path, ...options)).body;
  }

  async delete<Path extends PathsOf<'delete'>>(path: Path, ...options: Arguments<'delete', Path>) {
    return (await this.request('delete', path, ...options)).body;
  }

  /** Like `get` and the others, with the status and headers too. */
  request<M extends Method, Path extends PathsOf<M>>(
    method: M,
    path: Path,
    ...[options]: Arguments<M, Path>
  ): Promise<Answer<ResultOf<M, Path>>> {
    return this.#send(method, path, options as Options | undefined, readBody);
  }

  /** Gives the response unread, for a body that should be streamed. */
  async download<Path extends PathsOf<'get'>>(path: Path, ...[options]: Arguments<'get', Path>): Promise<Response> {
    return (await this.#send<Response>('get', path, options as Options | undefined, (response) => response)).body;
  }

  /** Every item of a collection, newest first, fetched page by page. */
  async *list<Path extends PathsOf<'get'>>(
    path: Path,
    ...[given]: Arguments<'get', Path>
  ): AsyncGenerator<ItemOf<Path>> {
    type Page = { data: ItemOf<Path>[]; nextCursor?: string | null };
    for (let options = given as Options | undefined; ;) {
      const { data, nextCursor } = (await this.#send<Page>('get', path, options, readBody)).body;
      yield* data;
      if (!nextCursor) return;
      options = { ...options, query: { ...options?.query, cursor: nextCursor } };
    }
  }

  async #send<Body>(method: Method, path: string, options: Options = {}, read: Reader): Promise<Answer<Body>> {
    const { signal, retryForMs = this.#options.retryForMs ?? 60_000 } = options;
    const { timeoutMs = isFile(options.body) ? undefined : (this.#options.timeoutMs ?? 30_000) } = options;
    const key = method === 'get' ? undefined : (options.idempotencyKey ?? newIdempotencyKey());
    const [url, init] = [this.#urlOf(path, options), this.#initOf(method, options, key)];
    const untilMs = Date.now() + retryForMs;

    for (let attempt = 0; ; attempt++) {
      signal?.throwIfAborted();
      const { answer, problem, cause } = await this.#attempt(url, { ...init, signal }, timeoutMs, read);
      signal?.throwIfAborted();
      const pauseMs = pauseBeforeMs(attempt, answer?.headers.get('retry-after'));
      const isWorthRepeating = problem ? isPassing(problem) : isUnfinished(answer.status, answer.body);
      if (isWorthRepeating && Date.now() + pauseMs < untilMs) await pause(pauseMs, signal);
      else if (problem) throw new HoldfastError(problem, key, cause ? { cause } : undefined);
      else return answer as Answer<Body>;
    }
  }

  async #attempt(url: string, init: RequestInit, timeoutMs: number | undefined, read: Reader) {
    const { fetch: send = fetch } = this.#options;
    const timeout = new AbortController();
    const timer = timeoutMs && setTimeout(() => timeout.abort(new Error(`waited ${timeoutMs} ms`)), timeoutMs);
    try {
      const signal = init.signal ? AbortSignal.any([init.signal, timeout.signal]) : timeout.signal;
      const response = await send(url, { ...init, signal });
      const { status, headers, ok } = response;
      const answer: Answer<unknown> = { status, headers, body: await (ok ? read : readBody)(response) };
      if (ok) return { answer };
      // A proxy on the way may answer with a page of its own.
      const isOurs = typeof (answer.body as Partial<Problem> | undefined)?.code === 'string';
      const unexpected = ownProblem(status, 'unexpected_answer', `${this.#options.url} answered with ${status}.`);
      return { answer, problem: isOurs ? (answer.body as Problem) : unexpected };
    } catch (cause) {
      const { message } = ((cause as Error).cause ?? cause) as Error;
      return { problem: ownProblem(0, 'no_answer', `No answer from ${this.#options.url} (${message}).`), cause };
    } finally {
      clearTimeout(timer);
    }
  }

  #urlOf(path: string, { path: values = {}, query = {} }: Options): string {
    const filled = path.replace(/\{(\w+)\}/g, (_match, name: string) => {
      // Dots alone would be read as a step up the path.
      if (/^\.*$/.test(values[name] ?? '')) throw new TypeError(`path.${name} is needed for ${path}`);
      return encodeURIComponent(values[name]!);
    });
    const search = new URLSearchParams();
    for (const [name, value] of Object.entries(query)) if (value !== undefined) search.set(name, String(value));
    return `${this.#options.url}${filled}${String(search) && `?${String(search)}`}`;
  }

  #initOf(method: Method, { body, headers: own }: Options, idempotencyKey: string | undefined): RequestInit {
    const { key, storeId } = this.#options;
    const headers = new Headers(key ? { authorization: `Bearer ${key}` } : { 'x-requested-with': 'holdfast' });
    if (storeId) headers.set('holdfast-store', storeId);
    if (idempotencyKey !== undefined) headers.set('idempotency-key', idempotencyKey);
    if (body !== undefined) headers.set('content-type', isFile(body) ? 'application/octet-stream' : 'application/json');
    for (const [name, value] of Object.entries(own ?? {})) headers.set(name, value);
    const content = isFile(body) ? (body as RequestInit['body']) : JSON.stringify(body);
    return { method: method.toUpperCase(), headers, body: content };
  }
}

export function createClient(options: ClientOptions): HoldfastClient {
  return new HoldfastClient(options);
}
