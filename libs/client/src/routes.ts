import type { components, paths } from './schema';

/** Every named shape of the API, such as `Schemas['Checkout']`. */
export type Schemas = components['schemas'];

export type Method = 'get' | 'post' | 'put' | 'patch' | 'delete';

export type PathsOf<M extends Method> = {
  [Path in keyof paths]: paths[Path] extends Record<M, object> ? Path : never;
}[keyof paths];

type Operation<M extends Method, Path extends keyof paths> = NonNullable<paths[Path][M]>;

export interface SendOptions {
  /** Made for you if absent. Keep your own, to repeat the request after your program restarts. */
  readonly idempotencyKey?: string;
  readonly headers?: Readonly<Record<string, string>>;
  readonly signal?: AbortSignal;
  /** How long to go on repeating: 60,000 by default, and 0 for one attempt. */
  readonly retryForMs?: number;
  /** How long one attempt waits for its answer to begin: 30,000 by default, and no limit for a file. */
  readonly timeoutMs?: number;
}

export type FileBody = Uint8Array | ArrayBuffer | Blob | string;

type BodyIn<Request> = Request extends { content: { 'application/json': infer Body } } ? Body : FileBody;

type BodyOption<Op> = Op extends { requestBody: infer Request }
  ? { readonly body: BodyIn<Request> }
  : Op extends { requestBody?: undefined }
    ? unknown
    : Op extends { requestBody?: infer Request }
      ? { readonly body?: BodyIn<NonNullable<Request>> }
      : unknown;

type PathOption<Op> = Op extends { parameters: { path: infer Values } } ? { readonly path: Values } : unknown;

type QueryOption<Op> = Op extends { parameters: { query: infer Query } }
  ? { readonly query: Query }
  : Op extends { parameters: { query?: infer Query } }
    ? { readonly query?: Query }
    : unknown;

export type RequestOptions<M extends Method, Path extends keyof paths> = SendOptions &
  PathOption<Operation<M, Path>> &
  QueryOption<Operation<M, Path>> &
  BodyOption<Operation<M, Path>>;

/** The options may be left out where none is required. */
export type Arguments<M extends Method, Path extends keyof paths> =
  object extends RequestOptions<M, Path> ? [options?: RequestOptions<M, Path>] : [options: RequestOptions<M, Path>];

type ContentOf<Response> = Response extends { content: infer Content } ? Content[keyof Content] : undefined;

export type ResultOf<M extends Method, Path extends keyof paths> =
  Operation<M, Path> extends { responses: infer Responses }
    ? ContentOf<Responses[Exclude<keyof Responses, 'default'>]>
    : never;

export type ItemOf<Path extends keyof paths> = ResultOf<'get', Path> extends { data: (infer Item)[] } ? Item : never;
