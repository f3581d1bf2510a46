export { createClient, HoldfastClient, newIdempotencyKey, type Answer, type ClientOptions } from './client';
export { HoldfastError, type Problem } from './error';
export type { ItemOf, Method, PathsOf, RequestOptions, ResultOf, Schemas, SendOptions } from './routes';
