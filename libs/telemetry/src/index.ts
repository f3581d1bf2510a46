export * from './log';
export * from './tracing';
export * from './metrics';
