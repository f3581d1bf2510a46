export * from './policy';
export * from './refuse-offline';
