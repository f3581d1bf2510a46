// Puts each defect of this folder into a scratch copy of the project, and requires the test that it names to fail.
import { spawnSync } from 'node:child_process';
import {
  cpSync,
  existsSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { provideTestPrograms, setUp } from '../tools/set-up.mjs';

const { values, positionals } = parseArgs({ allowPositionals: true, options: { built: { type: 'boolean' } } });
const known = readdirSync('guards').flatMap((file) => (file.endsWith('.json') ? [file.slice(0, -5)] : []));
const unknown = positionals.find((name) => !known.includes(name));
if (unknown) {
  console.error(`There is no guard ${unknown}. There are: ${known.join(', ')}.`);
  process.exit(2);
}
if (!values.built) setUp();
provideTestPrograms();

const scratch = mkdtempSync(join(tmpdir(), 'holdfast-guards-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true })).on('SIGINT', () => process.exit(130));
for (const entry of readdirSync('.')) {
  if (!/^(node_modules|\.git|\.nx|\.holdfast.*)$/.test(entry)) cpSync(entry, join(scratch, entry), { recursive: true });
}
symlinkSync(resolve('node_modules'), join(scratch, 'node_modules'));

const run = (...args) => spawnSync(process.execPath, args, { cwd: scratch, encoding: 'utf8', maxBuffer: Infinity });

function applyEdits(edits) {
  for (const { file, find, replace } of edits) {
    const pieces = readFileSync(join(scratch, file), 'utf8').split(find);
    if (pieces.length !== 2) throw new Error(`its text occurs ${pieces.length - 1} times in ${file}`);
    writeFileSync(join(scratch, file), pieces.join(replace));
  }
}

function rebuild() {
  const apps = readdirSync('apps').filter((app) => existsSync(`apps/${app}/src/main.ts`));
  const { status, stderr } = run('tools/bundle.mjs', ...apps.map((app) => `apps/${app}`));
  if (status !== 0) throw new Error(`it does not build:\n${stderr}`);
}

function requireFailure({ file, name }) {
  const report = join(scratch, 'report.json');
  const title = name.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  rmSync(report, { force: true });
  run('node_modules/jest/bin/jest.js', '-i', '--json', `--outputFile=${report}`, '-t', title, '--runTestsByPath', file);
  const [result] = JSON.parse(readFileSync(report, 'utf8')).testResults;
  const ran = result?.assertionResults.filter(({ status }) => status === 'passed' || status === 'failed') ?? [];
  if (ran.length === 0) throw new Error(`no test named "${name}" ran\n${result?.message ?? ''}`);
  const failures = ran.flatMap(({ failureMessages }) => failureMessages);
  if (failures.length === 0) throw new Error(`"${name}" still passes`);
  // A system that never started would fail any test, and prove nothing.
  if (failures.some((message) => message.includes('ended before it could serve'))) throw new Error(failures[0]);
}

for (const name of positionals.length > 0 ? positionals : known) {
  const { defect, edits, test } = JSON.parse(readFileSync(`guards/${name}.json`, 'utf8'));
  const startedAtMs = Date.now();
  try {
    applyEdits(edits);
    if (test.file.startsWith('e2e/')) rebuild();
    requireFailure(test);
    console.log(`caught  ${name} (${Math.round((Date.now() - startedAtMs) / 1000)} s): ${defect}`);
  } catch (error) {
    console.log(`MISSED  ${name}: ${error.message}`);
    process.exitCode = 1;
  }
  for (const { file } of edits) if (existsSync(file)) cpSync(file, join(scratch, file));
}
