export * from './campaign';
export * from './client';
export * from './faults';
export * from './judge';
export * from './open-checkouts';
export * from './sabotage';
export * from './workload';
export * from './world';
