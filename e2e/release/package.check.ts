import { splitOrder, startStack } from '@holdfast/testing';
import { cpSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { run, useWorkshop } from './programs';

const { at } = useWorkshop();
const source = at('source');

const PROGRAM = `
import { createClient, HoldfastError, type Schemas } from 'holdfast/client';
import * as terminal from 'holdfast/terminal';

async function main(url: string, key: string, order: string) {
  const holdfast = createClient({ url, key });
  const checkout: Schemas['Checkout'] = await holdfast.post('/v1/checkouts', { body: JSON.parse(order) });
  // @ts-expect-error
  const amount: string = checkout.amount;
  const refusal = await holdfast.get('/v1/stores').catch((error) => error instanceof HoldfastError && error.status);
  console.log(checkout.paid, amount, refusal, Object.values(terminal).some((value) => typeof value === 'function'));
}
main(process.argv[2], process.argv[3], process.argv[4]);
`;

beforeAll(async () => {
  const filter = (path: string) => !/^(node_modules|dist|\.git|\.nx|\.holdfast.*)$/.test(basename(path));
  cpSync('.', source, { recursive: true, filter: (path) => path === '.' || filter(path) });
  const git = (...args: string[]) =>
    run('git', ['-c', 'user.name=check', '-c', 'user.email=check@example.com', ...args], { cwd: source });
  await git('init');
  await git('add', '--all');
  await git('commit', '--no-gpg-sign', '--no-verify', '--message=Copy');
});

async function pack(): Promise<string> {
  // In the copy, since packing builds, and other checks are running what this checkout's dist holds.
  symlinkSync(resolve('node_modules'), join(source, 'node_modules'));
  await run('npm', ['pack'], { cwd: source });
  return join(
    source,
    readdirSync(source).find((name) => name.endsWith('.tgz'))!,
  );
}

test.each([
  ['a tarball', pack],
  // npm installs and builds everything twice for this, which takes minutes.
  ...(process.env.SLOW_CHECKS ? [['a git URL', async () => `git+file://${source}`]] : []),
])('installed from %s, it serves the demo and its SDK has types in ESM and CommonJS', async (name, specifier) => {
  const cwd = at(name.replaceAll(' ', '-'));
  mkdirSync(cwd);
  writeFileSync(join(cwd, 'package.json'), '{ "private": true }');
  await run('npm', ['install', '--no-audit', '--engine-strict', await specifier()], { cwd });
  const cli = join(cwd, 'node_modules/.bin/holdfast');
  expect(await run(cli, ['--help'])).toContain('Usage: holdfast');

  for (const file of ['shop.mts', 'shop.cts']) writeFileSync(join(cwd, file), PROGRAM);
  const types = ['--typeRoots', resolve('node_modules/@types'), '--types', 'node'];
  const tsc = ['--strict', '--module', 'node16', '--target', 'es2022', ...types, 'shop.mts', 'shop.cts'];
  await run(resolve('node_modules/.bin/tsc'), tsc, { cwd });

  const stack = await startStack({ cli, args: ['--demo'] });
  try {
    const page = await stack.caller().get('/');
    const [script] = /\/assets\/[^"]+\.js/.exec(page.text)!;
    for (const path of [script, '/docs/ui/swagger-ui-bundle.js'])
      expect((await stack.caller().get(path)).status).toBe(200);
    const store = await stack.newStore();
    for (const file of ['shop.mjs', 'shop.cjs']) {
      const { order } = await splitOrder(store);
      const output = await run(process.execPath, [file, stack.url, store.apiKey, JSON.stringify(order)], { cwd });
      expect(output).toBe('true 5037 403 true\n');
    }
  } finally {
    await stack.stop();
  }
});
