export * from './audit-controller';
export * from './compare';
export * from './service-audit';
