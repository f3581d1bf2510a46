#!/usr/bin/env node
import { Command } from 'commander';
import { addBooksCommands } from './books/commands';
import { addGiftCardCommands } from './gift-cards/commands';
import { addStatementCommands } from './statements/commands';
import { addSystemCommands } from './system/commands';
import { addTerminalCommands } from './terminal/commands';

const program = new Command('holdfast').description('Split-tender payments with double-entry books.');
addSystemCommands(program);
addBooksCommands(program);
addGiftCardCommands(program);
addStatementCommands(program);
addTerminalCommands(program);

program.parseAsync().catch((error: unknown) => {
  const showsOneLine = error instanceof Error && error.message && !process.env.HOLDFAST_DEBUG;
  console.error(showsOneLine ? `holdfast: ${error.message}` : error);
  // A half-started service has connections that would keep the process alive.
  process.exit(1);
});
