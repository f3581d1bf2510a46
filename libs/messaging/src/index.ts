export * from './bus';
export * from './call-client';
export * from './handlers';
export * from './jetstream-strategy';
export * from './job-strategy';
export * from './nats-options';
export * from './outbox-relay';
export * from './queries';
export { consumerLag } from './stream-keeper';
