#!/usr/bin/env node
import { Command } from 'commander';
import { addBooksCommands } from './books/commands';
import { addGiftCardCommands } from './gift-cards/commands';
import { addStatementCommands } from './statements/commands';
import { addSystemCommands } from './system/commands';
import { addTerminalCommands } from './terminal/commands';

const program = new Command('holdfast');
addSystemCommands(program);
addBooksCommands(program);
addGiftCardCommands(program);
addStatementCommands(program);
addTerminalCommands(program);
void program.parseAsync();
