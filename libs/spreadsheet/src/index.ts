export * from './amounts';
export * from './dates';
export * from './rows';
export * from './sheet';
export * from './text';
export * from './unreadable';
