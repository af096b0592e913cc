import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { slic } from 'webgpu-slic';
import { readImage } from 'webgpu-slic/node';
import { askedCount } from '../src/cli/large.js';
import { tiffDirectory, tiffHeader } from '../src/node/write/tiff-directory.js';
import { commandInFolder } from './support/command.js';
import { scratchFolder } from './support/harness.js';
import { differences, paint } from './support/synthetic.js';

const { inFolder, save, run, runInShell, runPatched } = commandInFolder();
// Just large enough to go by tiles.
const [width, height] = [8200, 8190];
const inputs = scratchFolder();
const [slide, maskFile] = ['slide.svs', 'mask.tif'].map((name) => join(inputs, name));

function enlarged(valueAt) {
  const { data, ...raw } = paint(41, 39, 1, valueAt);
  return sharp(data, { raw })
    .resize(width, height, { kernel: 'nearest' })
    .tiff({ compression: 'deflate', tile: true, pyramid: true });
}

await Promise.all([
  enlarged((_x, y) => (y < 20 ? 50 : 90))
    .toColourspace('grey16')
    .toFile(slide),
  enlarged((x, y) => 255 * +(x > 1 && y > 2))
    .toColourspace('b-w')
    .toFile(maskFile),
]);

test('a large slide and its mask go by tiles to the labels that they give whole', async () => {
  const flags = ['--mask', maskFile, '--superpixels', '9000', '--write', 'tif,svg,mean,geojson'];
  expect(run(inputs, ...flags)).toMatchObject({ status: 0, stderr: '' });
  const mask = (await readImage(maskFile)).data;
  const expected = await slic(await readImage(slide), { mask, superpixels: 9000, backend: 'cpu' });
  expect(differences((await readImage(inFolder('slide.labels.tif'))).data, expected.labels)).toBe(0);
  expect(JSON.parse(readFileSync(inFolder('slide.geojson'))).features).toHaveLength(9000);
  // Both drawings have one range for all windows, though most windows are flat.
  const picture = await readImage(inFolder('slide.mean.png'));
  const greyAt = (y) => picture.data[3 * (y * picture.width + 1000)];
  expect([picture.width, picture.height, greyAt(500), greyAt(2500)]).toEqual([2734, 2730, 0, 255]);
  const fills = readFileSync(inFolder('slide.svg'), 'utf8').match(/rgb\(\d+/g);
  expect([fills[0], fills.at(-1)]).toEqual(['rgb(0', 'rgb(255']);
});

test('png is refused at once only if the count is known', async () => {
  expect(run(slide, '--region-size', '32', '--write', 'png').stderr).toMatch(/at most 65535 regions; got 65792/);
  const bytes = new Uint8Array(1);
  const pixels = [{ data: bytes, nodata: 0 }, { data: bytes, mask: bytes }, { data: new Float32Array(1) }];
  for (const pixel of pixels)
    expect(await askedCount({ width, height, read: () => pixel }, { regionSize: 32 })).toBe(0);
});

test('--level reads a smaller image', () => {
  expect(JSON.parse(run(slide, '--level', '4', '--json').stdout)).toMatchObject({ width: 512, height: 511 });
});

test('Ctrl-C between two windows leaves nothing', () => {
  const patch = `fs.writeSync = (...given) => { process.kill(process.pid, 'SIGINT'); return real.writeSync(...given); }`;
  const { signal, stdout } = runPatched(patch, slide, '--superpixels', '9000', '--write', 'npy', '--out', 'out');
  expect([signal, stdout, readdirSync(inFolder())]).toEqual(['SIGINT', '', []]);
});

test.each([
  [200_000, [], /at most 17179869184 pixels; got 200000 x 200000/],
  [100_000, ['--superpixels', '4000000', '--write', 'png'], /at most 65535 regions; got 4000000/],
  [40_000, ['--write', 'nii'], /at most 32767 voxels a side/],
])('a side of %i with %j is refused from the header', (side, flags, message) => {
  const tiles = new Uint32Array(Math.ceil(side / 4096) ** 2);
  const [size, tile] = [Uint32Array.of(side), Uint32Array.of(4096)];
  const tags = {
    256: size,
    257: size,
    258: Uint16Array.of(8),
    262: Uint16Array.of(1),
    322: tile,
    323: tile,
    324: tiles,
    325: tiles,
  };
  writeFileSync(inFolder('empty.tif'), Buffer.concat([tiffHeader(8, 4), tiffDirectory(tags, 8, 4, true)]));
  expect(run('empty.tif', ...flags)).toMatchObject({ status: 1, stderr: expect.stringMatching(message) });
  expect(readdirSync(inFolder())).toEqual(['empty.tif']);
});

test("a speckled mask's polygons do not have to fit in the heap", async () => {
  const side = 1024;
  await save(
    'flat.png',
    paint(side, side, 1, () => 99),
  );
  await save(
    'specks.png',
    paint(side, side, 1, (x, y) => +(x % 2 === 0 && y % 2 === 0)),
  );
  const script = 'NODE_OPTIONS=--max-old-space-size=64 slic flat.png --mask specks.png --write geojson';
  expect(runInShell(script)).toMatchObject({ status: 0, stdout: expect.stringMatching('262144 superpixels') });
});
