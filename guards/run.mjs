// Puts each defect of this folder into a scratch copy of the project, and requires the test that it names to fail.
import { execFile } from 'node:child_process';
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
import { JEST, provideTestPrograms, setUp } from '../tools/set-up.mjs';

const WORKERS = 2;
const APPS = readdirSync('apps').flatMap((app) => (existsSync(`apps/${app}/src/main.ts`) ? [`apps/${app}`] : []));

class Scratch {
  folder = mkdtempSync(join(tmpdir(), 'holdfast-guards-'));

  constructor() {
    process.on('exit', () => rmSync(this.folder, { recursive: true, force: true }));
    for (const entry of readdirSync('.'))
      if (!/^(node_modules|\.git|\.nx|\.holdfast.*)$/.test(entry)) this.restore(entry);
    symlinkSync(resolve('node_modules'), join(this.folder, 'node_modules'));
  }

  restore(path) {
    if (existsSync(path)) cpSync(path, join(this.folder, path), { recursive: true });
  }

  node(...args) {
    return new Promise((done) => execFile(process.execPath, args, { cwd: this.folder, maxBuffer: Infinity }, done));
  }

  edit({ file, find, replace }) {
    const pieces = readFileSync(join(this.folder, file), 'utf8').split(find);
    if (pieces.length !== 2) throw new Error(`its text occurs ${pieces.length - 1} times in ${file}`);
    writeFileSync(join(this.folder, file), pieces.join(replace));
  }

  async requireFailure({ file, name }) {
    const report = join(this.folder, 'report.json');
    const title = name.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
    rmSync(report, { force: true });
    const crash = await this.node(
      ...JEST,
      '-i',
      '--json',
      `--outputFile=${report}`,
      '-t',
      title,
      '--runTestsByPath',
      file,
    );
    if (!existsSync(report)) throw crash;
    const [result] = JSON.parse(readFileSync(report, 'utf8')).testResults;
    const ran = result?.assertionResults.filter(({ status }) => status === 'passed' || status === 'failed') ?? [];
    if (ran.length === 0) throw new Error(`no test named "${name}" ran\n${result?.message ?? ''}`);
    const failures = ran.flatMap(({ failureMessages }) => failureMessages);
    if (failures.length === 0) throw new Error(`"${name}" still passes`);
    // A system that never started would fail any test, and prove nothing.
    if (failures.some((message) => message.includes('ended before it could serve'))) throw new Error(failures[0]);
  }

  async prove({ edits, test }) {
    const isIn = (app) => edits.some(({ file }) => file.startsWith(`${app}/`) || file.startsWith('libs/'));
    const apps = test.file.startsWith('e2e/') ? APPS.filter(isIn) : [];
    try {
      for (const edit of edits) this.edit(edit);
      const error = apps.length > 0 && (await this.node('tools/bundle.mjs', ...apps));
      if (error) throw error;
      await this.requireFailure(test);
    } finally {
      for (const path of [...edits.map(({ file }) => file), ...apps.map((app) => `dist/${app}`)]) this.restore(path);
    }
  }
}

const known = readdirSync('guards').flatMap((file) => (file.endsWith('.json') ? [file.slice(0, -5)] : []));
const { positionals: asked, values } = parseArgs({
  allowPositionals: true,
  options: { 'skip-slow': { type: 'boolean' } },
});
const unknown = asked.find((name) => !known.includes(name));
if (unknown) {
  console.error(`There is no guard ${unknown}. There are: ${known.join(', ')}.`);
  process.exit(2);
}
setUp();
provideTestPrograms();
process.on('SIGINT', () => process.exit(130));

const waiting = asked.length > 0 ? asked : known;
async function work() {
  const scratch = new Scratch();
  for (let name; (name = waiting.shift());) {
    const guard = JSON.parse(readFileSync(`guards/${name}.json`, 'utf8'));
    if (guard.slow && values['skip-slow']) {
      console.log(`skipped ${name}`);
      continue;
    }
    const startedAtMs = Date.now();
    try {
      await scratch.prove(guard);
      console.log(`caught  ${name} (${Math.round((Date.now() - startedAtMs) / 1000)} s): ${guard.defect}`);
    } catch (error) {
      console.log(`MISSED  ${name}: ${error.message}`);
      process.exitCode = 1;
    }
  }
}
await Promise.all(Array.from({ length: WORKERS }, work));
