export * from './caller';
export * from './chromium';
export * from './eventually';
export * from './stack';
export * from './use-stack';
export * from './workload';
