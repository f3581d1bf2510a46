// Bundles each given project's src/main.ts into dist/. swc compiles, because esbuild alone drops decorator metadata.
// keepNames is off, since it would redefine the name of every closure that a request makes.
import { transformFile } from '@swc/core';
import { build } from 'esbuild';
import { readFileSync } from 'node:fs';
import { fromFrameworksFile } from './frameworks.mjs';

const { paths } = JSON.parse(readFileSync('tsconfig.base.json', 'utf8')).compilerOptions;
const projects = process.argv.slice(2);

await build({
  entryPoints: projects.map((project) => ({ in: `${project}/src/main.ts`, out: `${project}/main` })),
  outdir: 'dist',
  bundle: true,
  platform: 'node',
  target: 'node26',
  packages: 'external',
  alias: {
    ...Object.fromEntries(Object.entries(paths).map(([name, [file]]) => [name, file])),
    // Left outside, it would load 400 files of validators that nothing uses, at each start.
    'class-validator': './node_modules/class-validator/esm2015/index.js',
  },
  logLevel: 'warning',
  plugins: [
    ...(projects.every((project) => project.startsWith('apps/')) ? [fromFrameworksFile] : []),
    {
      name: 'swc',
      setup(bundler) {
        bundler.onLoad({ filter: /\.ts$/ }, async ({ path }) => ({ contents: (await transformFile(path)).code }));
      },
    },
  ],
});
