// Builds the system and one of its drivers (bench, chaos), and runs that driver with the remaining arguments.
import { setUp, step } from './set-up.mjs';

const [driver] = process.argv.splice(2, 1);
setUp();
step(`Building ${driver}`, process.execPath, ['tools/bundle.mjs', driver]);
await import(`../dist/${driver}/main.js`);
