import { setUp } from './set-up.mjs';

setUp();
process.argv.splice(2, 0, 'up', '--demo');
await import('../dist/apps/cli/main.js');
