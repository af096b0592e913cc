import { existsSync, symlinkSync } from 'node:fs';
import { beforeEach, expect, test } from 'vitest';
import { commandInFolder, filesUnder } from './support/command.js';

const { inFolder, save, run } = commandInFolder();
const mirror = (...parameters) => run(...parameters, '--recursive', '--write', 'png', '--superpixels', '4');
const MIRRORED = ['0/0.labels.png', '1/0.labels.png', '1/deep/0.labels.png'];

beforeEach(() => Promise.all(['0', '1', '1/deep', '.cache'].map((folder) => save(`digits/${folder}/0.png`))));

test('a tree is mirrored, whole or by its folders', () => {
  expect(run('digits').stderr).toMatch(/holds no images. Give --recursive/);
  for (const [out, paths] of Object.entries({ whole: ['digits'], parts: ['digits/0', 'digits/1/'] })) {
    expect(mirror(...paths, '--out', out)).toMatchObject({ status: 0, stderr: '' });
    expect(filesUnder(inFolder(out))).toEqual(MIRRORED);
  }
});

test('a part of a tree keeps its place', () => {
  for (const path of ['digits/0/0.png', 'digits/1']) mirror(path, '--root', 'digits', '--out', 'rooted');
  expect(filesUnder(inFolder('rooted'))).toEqual(MIRRORED);
  mirror('digits/0/0.png', '--out', 'files');
  expect(filesUnder(inFolder('files'))).toEqual(['digits/0/0.labels.png']);
  expect(mirror('digits/0/0.png', '--root', 'digits/1', '--out', 'a/b')).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/0.png: This is not inside --root/),
  });
  expect(existsSync(inFolder('a'))).toBe(false);
});

test('links to folders are followed, but not in circles or up the tree', async () => {
  await Promise.all(['store/0.png', 'other/0.png'].map((name) => save(name)));
  const links = { 'digits/2': '../store', 'store/back': '../digits', 'digits/0/up': '../..', 'digits/0/twin': '../1' };
  for (const [path, target] of Object.entries({ ...links, 'digits/self': 'self' })) symlinkSync(target, inFolder(path));
  const { status, stderr } = mirror('digits', '--out', 'out');
  expect([status, stderr.match(/^note: .*skipped/gm).length]).toEqual([0, 3]);
  expect(filesUnder(inFolder('out'))).toEqual([...MIRRORED, '2/0.labels.png']);
});

test.each(['digits/out', 'digits'])('with --out %s, a second run reads no output', (out) => {
  const runs = [0, 1].map(() => [mirror('digits', '--out', out).status, filesUnder(inFolder('digits'))]);
  expect(runs[1]).toEqual(runs[0]);
  expect([runs[0][0], runs[0][1].length]).toEqual([0, 7]);
});
