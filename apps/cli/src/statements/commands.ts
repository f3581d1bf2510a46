import type { Command } from 'commander';

export function addStatementCommands(_program: Command): void {}
