export * from './audit-controller';
export * from './compare';
export * from './fact-sql';
export * from './service-audit';
