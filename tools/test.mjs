import { spawnSync } from 'node:child_process';
import { JEST, provideTestPrograms, setUp } from './set-up.mjs';

setUp();
provideTestPrograms();
const jest = spawnSync(process.execPath, [...JEST, ...process.argv.slice(2)], {
  stdio: 'inherit',
});
process.exitCode = jest.status ?? 1;
