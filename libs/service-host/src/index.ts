export * from './define-service';
export * from './lifetime';
export * from './nest-logger';
export * from './settings';
export * from './health';
export { Feature } from './feature';
export { LiveFeed } from './live-feed';
