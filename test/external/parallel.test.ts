import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { commandInFolder, filesUnder } from '../support/command.js';
import { root } from '../support/harness.js';

const { inFolder, save, runInShell } = commandInFolder();

test('the GNU parallel recipe keeps the class folders, and resumes', async () => {
  const [, recipe] = readFileSync(join(root, 'docs/recipes.md'), 'utf8').match(/```sh\n(find .*?)```/s);
  const names = ['0/0', '0/1', '1/0', "it's two/0", "it's two/1"];
  await Promise.all(names.map((name) => save(`digits/${name}.png`)));
  const command = `#!/bin/sh\necho >>jobs\nexec '${process.execPath}' '${root}/dist/cli.js' --backend cpu "$@"`;
  writeFileSync(inFolder('webgpu-slic'), command, { mode: 0o755 });
  // Three jobs at once, on this machine.
  const run = () => runInShell(`export PATH="$PWD:$PATH" HOME="$PWD" MACHINES=3/:; ${recipe}`);

  expect(run().status).toBe(0);
  expect(readFileSync(inFolder('jobs')).length).toBeGreaterThan(1);
  rmSync(inFolder('labels/1/0.json'));
  const { status, stdout } = run();
  expect([status, stdout.match(/skipped/g).length]).toEqual([0, 4]);
  expect(filesUnder(inFolder('labels'))).toEqual(names.map((name) => `${name}.json`));
});
