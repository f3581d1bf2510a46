// What every npm script needs on a fresh clone. It uses only Node itself, since nothing is installed yet.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter } from 'node:path';

Object.assign(process.env, { DO_NOT_TRACK: '1', SCARF_ANALYTICS: 'false' });

/** Node's arguments for Jest, which needs the first flag to load packages that ship only as ES modules. */
export const JEST = [
  '--experimental-vm-modules',
  '--disable-warning=ExperimentalWarning',
  'node_modules/jest/bin/jest.js',
];

/** Runs a program and gives its output, which is shown only if it fails. */
export function step(label, command, args) {
  process.stderr.write(`${label}…\n`);
  const { status, stdout, stderr, error } = spawnSync(command, args, { encoding: 'utf8', maxBuffer: Infinity });
  if (status === 0) return stdout;
  process.stderr.write(error ? `${error.message}\n` : stdout + stderr);
  process.exit(status ?? 1);
}

export function install() {
  const stamp = 'node_modules/.installed-lock';
  const lock = createHash('sha256').update(readFileSync('package-lock.json')).digest('hex');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === lock) return;
  step('Installing packages', 'npm', ['ci', '--ignore-scripts', '--include=dev']);
  writeFileSync(stamp, lock);
}

export function setUp() {
  install();
  step('Building', 'npm', ['run', 'build']);
}

/** Finds or fetches every program that the tests run, and puts them on this process's PATH. */
export function provideTestPrograms() {
  step('Finding PostgreSQL and NATS', process.execPath, ['dist/apps/cli/main.js', 'provision']);
  step('Building the test set-up', process.execPath, ['tools/bundle.mjs', 'e2e/programs']);
  const folder = step('Finding hledger and Chromium', process.execPath, ['dist/e2e/programs/main.js']);
  process.env.PATH += delimiter + folder.trim();
}
