export * from './gift-code';
export * from './keyring';
