export type { Outcome, Sale, StoredSale } from './sale';
export { Terminal, type TerminalOptions, type TerminalStatus } from './terminal';
