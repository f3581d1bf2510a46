// Builds what the package exports, for ESM and CommonJS, from the libraries of the same names.
import { build } from 'esbuild';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, relative, resolve } from 'node:path';
import ts from 'typescript';

const OUT = 'dist/sdk';
const libraries = Object.keys(JSON.parse(readFileSync('package.json', 'utf8')).exports)
  .filter((name) => name !== './package.json')
  .map((name) => name.slice(2));
const { config } = ts.readConfigFile('tsconfig.base.json', ts.sys.readFile);
const sourceOf = (library) => `./libs/${library}/src/index.ts`;

rmSync(OUT, { recursive: true, force: true });

// Each ES module wraps its CommonJS twin, and the twins require each other, so a program has one HoldfastError class.
for (const library of libraries) {
  const alias = Object.fromEntries(Object.entries(config.compilerOptions.paths).map(([name, [file]]) => [name, file]));
  for (const other of libraries) alias[`@holdfast/${other}`] = `holdfast/${other}`;
  await build({
    entryPoints: [sourceOf(library)],
    outfile: `${OUT}/${library}.js`,
    bundle: true,
    platform: 'node',
    target: 'node26',
    packages: 'external',
    alias,
    logLevel: 'warning',
  });
  writeFileSync(`${OUT}/${library}.mjs`, `export * from './${library}.js';\n`);
  for (const ending of ['d.ts', 'd.mts'])
    writeFileSync(`${OUT}/${library}.${ending}`, `export * from './types/${library}/src/index.js';\n`);
}

const { options } = ts.convertCompilerOptionsFromJson(config.compilerOptions, '.');
const program = ts.createProgram(libraries.map(sourceOf), {
  ...options,
  pathsBasePath: resolve('.'),
  noEmit: false,
  declaration: true,
  emitDeclarationOnly: true,
  rootDir: resolve('libs'),
  outDir: resolve(OUT, 'types'),
});
const { diagnostics } = program.emit(undefined, (file, text) => {
  // The workspace's aliases mean nothing to a user's compiler.
  const pathTo = (library) => `./${relative(dirname(file), resolve(OUT, 'types', library, 'src/index'))}`;
  ts.sys.writeFile(
    file,
    text.replace(/(['"])@holdfast\/([\w-]+)\1/g, (_alias, _quote, library) => `'${pathTo(library)}'`),
  );
});
if (diagnostics.length > 0) throw new Error(ts.formatDiagnostics(diagnostics, ts.createCompilerHost(options)));
