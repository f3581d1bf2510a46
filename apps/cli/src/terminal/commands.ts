import type { Command } from 'commander';

export function addTerminalCommands(_program: Command): void {}
