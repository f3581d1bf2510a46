import { spawnSync } from 'node:child_process';
import { provideTestPrograms, setUp } from './set-up.mjs';

setUp();
provideTestPrograms();
const jest = spawnSync(process.execPath, ['node_modules/jest/bin/jest.js', ...process.argv.slice(2)], {
  stdio: 'inherit',
});
process.exitCode = jest.status ?? 1;
