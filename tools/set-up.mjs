// What every npm script needs on a fresh clone. It uses only Node itself, since nothing is installed yet.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';

Object.assign(process.env, { DO_NOT_TRACK: '1', SCARF_ANALYTICS: 'false' });

/** Runs a program, and shows its output only if it fails. */
export function step(label, command, args) {
  process.stderr.write(`${label}…\n`);
  const { status, stdout, stderr, error } = spawnSync(command, args, { encoding: 'utf8', maxBuffer: Infinity });
  if (status === 0) return;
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
