export * from './amount';
export * from './currency';
export * from './major-units';
