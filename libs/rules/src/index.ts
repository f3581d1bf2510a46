export * from './aggregate';
export * from './decision';
export * from './rule-bench';
export * from './workspace';
