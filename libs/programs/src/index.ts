export * from './debian';
export * from './path';
export * from './run-program';
