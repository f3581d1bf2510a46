import type { Command } from 'commander';

export function addSystemCommands(_program: Command): void {}
