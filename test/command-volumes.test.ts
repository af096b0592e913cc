import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { regionStats, slic } from 'webgpu-slic';
import { readImage } from 'webgpu-slic/node';
import { commandInFolder } from './support/command.js';
import { differences } from './support/synthetic.js';

const { inFolder, run } = commandInFolder();
const [width, height, depth] = [32, 24, 4];
const voxels = (valueAt) =>
  new Uint8Array(width * height * depth).map((_, at) =>
    valueAt(at % width, Math.floor(at / width) % height, Math.floor(at / width / height)),
  );
/** Bright in one corner, which reaches past all three middle slices. */
const corner = voxels((x, y, z) => (x < 20 && y < 15 && z < 3 ? 200 : 0));

/** Its sform has `steps` on the diagonal. */
function saveNifti(name, data, steps = [1, 1, 4], slices = depth) {
  const header = Buffer.alloc(352);
  header.writeInt32LE(348);
  for (const [at, side] of [3, width, height, slices].entries()) header.writeInt16LE(side, 40 + 2 * at);
  header.writeInt32LE(2 + (8 << 16), 70);
  for (const [axis, step] of steps.entries()) {
    header.writeFloatLE(Math.abs(step), 80 + 4 * axis);
    header.writeFloatLE(step, 280 + 20 * axis);
  }
  header.writeFloatLE(352, 108);
  header.writeInt16LE(1, 254);
  header.write('n+1', 344);
  const file = Buffer.concat([header, data]);
  writeFileSync(inFolder(name), name.endsWith('.gz') ? gzipSync(file) : file);
}

test('a volume gets its labels in each format, and a second run takes none of them for an input', async () => {
  saveNifti('a.nii.gz', corner);
  const job = ['.', '--superpixels', '12', '--write', 'nii,tif,npy,json,overlay,mean'];
  expect(run(...job).stdout).toMatch(/^a.nii.gz: 32x24x4, 12 supervoxels, cpu/);
  expect(JSON.parse(run(...job, '--json').stdout)).toMatchObject({ file: 'a.nii.gz', width, height, depth });
  expect(readdirSync(inFolder()).sort()).toEqual(
    ['json', 'labels.nii.gz', 'labels.npy', 'labels.tif', 'mean.png', 'nii.gz', 'overlay.png'].map((end) => `a.${end}`),
  );
  const volume = { data: corner, width, height, depth, spacing: [1, 1, 4] };
  const expected = await slic(volume, { superpixels: 12, backend: 'cpu' });
  for (const name of ['a.labels.nii.gz', 'a.labels.tif']) {
    const read = await readImage(inFolder(name));
    expect([differences(read.data, expected.labels), read.depth, read.spacing], name).toEqual([0, depth, [1, 1, 4]]);
  }
  const { stats, ...rest } = JSON.parse(readFileSync(inFolder('a.json')));
  expect([rest.depth, stats.centroids]).toEqual([depth, [...regionStats(expected).centroids]]);
});

test('--spacing and a mask that is a volume reach the labels', async () => {
  saveNifti('a.nii', corner);
  const mask = voxels((x, _y, z) => (x > 5 && z > 0 ? 3 : 0));
  saveNifti('mask.nii', mask);
  expect(run('.', '--mask', 'mask.nii', '--spacing', '3,1,1', '--superpixels', '9', '--write', 'nii').status).toBe(0);
  const options = { mask, spacing: [3, 1, 1], superpixels: 9, backend: 'cpu' };
  const expected = await slic({ data: corner, width, height, depth }, options);
  expect(differences((await readImage(inFolder('a.labels.nii.gz'))).data, expected.labels)).toBe(0);
});

test.each([
  [[1, 1, 4], 'bottom left'],
  [[-1, -1, -4], 'top right'],
])('the slices are in true proportions, and steps of %j put the first voxel at the %s', async (steps, place) => {
  saveNifti('a.nii', corner, steps);
  expect(run('a.nii', '--superpixels', '2', '--write', 'mean').status).toBe(0);
  const picture = await readImage(inFolder('a.mean.png'));
  // 32, 24 and 16 units, at 20 pixels each, with gaps of 8.
  expect([picture.width, picture.height]).toEqual([640 + 8 + 640 + 8 + 480, 480]);
  for (const [left, top, right, bottom] of [
    [0, 0, 639, 479],
    [648, 80, 1287, 399],
    [1296, 80, 1775, 399],
  ]) {
    const corners = {
      'top left': [left, top],
      'top right': [right, top],
      'bottom left': [left, bottom],
      'bottom right': [right, bottom],
    };
    const bright = Object.entries(corners).filter(([, [x, y]]) => picture.data[3 * (y * picture.width + x)] > 100);
    expect(bright.map(([name]) => name)).toEqual([place]);
  }
});

test.each([
  [['--write', 'npy,svg,fgb'], /--write svg,fgb is for 2-D images only, and this is a volume of 32 x 24 x 4/],
  [['--mask', 'thin.nii'], /mask is 32 x 24 x 2 and the image is 32 x 24 x 4/],
  [['--mask', 'flipped.nii'], /mask is not aligned with the image: .* 64.0 voxels apart/],
  [['--spacing', '1'], /--spacing.*X,Y or X,Y,Z/],
  [['--spacing', '1,0,1'], /spacing must be .*above 0/],
  [['--level', '1'], /level, in a file with no pyramid/],
])('%j is refused, and leaves nothing', (flags, message) => {
  saveNifti('a.nii', corner);
  saveNifti('thin.nii', corner, undefined, 2);
  saveNifti('flipped.nii', corner, [-1, 1, 4]);
  expect(run('a.nii', ...flags)).toMatchObject({ status: 1, stderr: expect.stringMatching(message) });
  expect(readdirSync(inFolder())).toHaveLength(3);
});
