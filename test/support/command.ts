import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, statSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import sharp from 'sharp';
import { beforeEach } from 'vitest';
import { photo, root, scratchFolder } from './harness.js';
import { crop } from './synthetic.js';

export const smallPhoto = crop(await photo(), 200, 100, 96, 64);

/** Gives each test of a file an empty folder, and ways to run the command there. */
export function commandInFolder() {
  const scratch = scratchFolder();
  let folder;
  beforeEach(() => {
    folder = mkdtempSync(join(scratch, 'case-'));
  });
  const command = [join(root, 'dist/cli.js'), '--backend', 'cpu'];
  const spawn = (program, parameters) => spawnSync(program, parameters, { cwd: folder, encoding: 'utf8' });
  const inFolder = (...names) => join(folder, ...names);
  return {
    inFolder,
    save(name, { data, ...raw } = smallPhoto) {
      mkdirSync(dirname(inFolder(name)), { recursive: true });
      return sharp(data, { raw }).toFile(inFolder(name));
    },
    run: (...parameters) => spawn(process.execPath, [...command, ...parameters]),
    /** In `script`, `slic` is the command. */
    runInShell: (script) =>
      spawn('bash', [
        '-c',
        `line=("$@"); slic() { "\${line[@]}" "$@"; }; ${script}`,
        '-',
        process.execPath,
        ...command,
      ]),
    /** `patch` is code that replaces functions of `fs`; `real` has the originals, and `fail(code)` makes an error. */
    runPatched(patch, ...parameters) {
      const preload = `
        import fs from 'node:fs';
        import { syncBuiltinESMExports } from 'node:module';
        import { constants } from 'node:os';
        const real = { ...fs };
        const fail = (code) => Object.assign(new Error(code), { code, errno: -constants.errno[code] });
        ${patch};
        syncBuiltinESMExports();`;
      const url = `data:text/javascript,${encodeURIComponent(preload)}`;
      return spawn(process.execPath, ['--import', url, ...command, ...parameters]);
    },
  };
}

/** The files under a folder, sorted. */
export function filesUnder(folder) {
  return readdirSync(folder, { recursive: true })
    .filter((path) => statSync(join(folder, path)).isFile())
    .map((path) => path.replaceAll(sep, '/'))
    .sort();
}
