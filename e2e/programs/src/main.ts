// Fetches the programs that only tests need, if this machine lacks them. Prints a folder to add to the PATH.
import { CACHE, findOnPath, libraryPathIn, unpackPackages } from '@holdfast/programs';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const LAUNCHERS = join(CACHE, 'bin');
const PROGRAMS = [
  { name: 'hledger', packages: ['hledger'], path: 'usr/bin/hledger' },
  // Debian's own launcher would look for the browser in /usr/lib.
  {
    name: 'chromium',
    packages: ['chromium', 'chromium-common', 'fonts-dejavu-core'],
    path: 'usr/lib/chromium/chromium',
  },
];

const quoted = (text: string) => `'${text.replaceAll("'", `'\\''`)}'`;

async function provide({ name, packages, path }: (typeof PROGRAMS)[number]): Promise<void> {
  if (findOnPath(name) ?? findOnPath(`${name}-browser`)) return;
  const root = join(CACHE, name);
  if (!existsSync(root)) await unpackPackages(packages, root);

  const fonts = join(root, 'fonts.conf');
  const folders = '<dir prefix="relative">usr/share/fonts</dir><cachedir prefix="xdg">fontconfig</cachedir>';
  writeFileSync(fonts, `<fontconfig>${folders}</fontconfig>\n`);
  const settings = `LD_LIBRARY_PATH=${quoted(libraryPathIn(root))} FONTCONFIG_FILE=${quoted(fonts)}`;
  mkdirSync(LAUNCHERS, { recursive: true });
  writeFileSync(join(LAUNCHERS, name), `#!/bin/sh\n${settings} exec ${quoted(join(root, path))} "$@"\n`, {
    mode: 0o755,
  });
}

async function main(): Promise<void> {
  for (const program of PROGRAMS) {
    await provide(program).catch(({ message }: Error) => {
      console.error(`The tests need ${program.name}, and apt-get could not fetch it. Install it.\n${message}`);
      process.exit(1);
    });
  }
  console.log(LAUNCHERS);
}

void main();
