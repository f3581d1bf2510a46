export * from './read-statement';
export { SIGNS, type Entry, type Hints } from './statement';
export { UnbalancedStatement } from './balances';
