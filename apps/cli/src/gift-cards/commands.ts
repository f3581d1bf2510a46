import type { Command } from 'commander';

export function addGiftCardCommands(_program: Command): void {}
