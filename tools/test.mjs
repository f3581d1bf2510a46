import { spawnSync } from 'node:child_process';
import { setUp, step } from './set-up.mjs';

setUp();
step('Finding PostgreSQL and NATS', process.execPath, ['dist/apps/cli/main.js', 'provision']);
const jest = spawnSync(process.execPath, ['node_modules/jest/bin/jest.js', ...process.argv.slice(2)], {
  stdio: 'inherit',
});
process.exitCode = jest.status ?? 1;
