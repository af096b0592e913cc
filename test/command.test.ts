import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { crc32 } from 'node:zlib';
import { writeArrayBuffer } from 'geotiff';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { drawRegions, regionStats, slic, toSVG } from 'webgpu-slic';
import { readImage } from 'webgpu-slic/node';
import { commandInFolder, smallPhoto as image } from './support/command.js';
import { photoPath } from './support/harness.js';
import { crop, differences, paint } from './support/synthetic.js';

const { inFolder, save, run, runPatched } = commandInFolder();
const npyLabels = (name) => new Int32Array(new Uint8Array(readFileSync(inFolder(name))).buffer, 128);

test.each(['cpu', 'webgpu'])('writes every format, and exits by itself, on %s', async (backend) => {
  await save('photo.png');
  const { status, stdout } = run(
    'photo.png',
    '--backend',
    backend,
    '--superpixels',
    '25',
    '--out',
    'new/dir',
    '--write',
    'overlay,mean,png,npy,svg,geojson,json',
  );
  expect([status, stdout]).toEqual([0, expect.stringMatching(`^photo.png: 96x64, 25 superpixels, ${backend}, .*\n$`)]);
  expect(readdirSync(inFolder('new/dir')).sort()).toEqual(
    ['geojson', 'json', 'labels.npy', 'labels.png', 'mean.png', 'overlay.png', 'svg'].map((end) => `photo.${end}`),
  );
  const expected = await slic(image, { superpixels: 25, backend: 'cpu' });
  expect(differences(npyLabels('new/dir/photo.labels.npy'), expected.labels)).toBe(0);
  expect(differences((await readImage(inFolder('new/dir/photo.labels.png'))).data, expected.labels)).toBe(0);
  expect(JSON.parse(readFileSync(inFolder('new/dir/photo.json'))).stats.means).toEqual([
    ...regionStats(expected, image).means,
  ]);
  expect(JSON.parse(readFileSync(inFolder('new/dir/photo.geojson'))).features).toHaveLength(25);
  expect((await readImage(inFolder('new/dir/photo.svg'))).data.filter((_, at) => at % 4 < 3)).toEqual(
    (await readImage(inFolder('new/dir/photo.mean.png'))).data,
  );
});

test('one bad file does not stop a folder, whatever the names', async () => {
  mkdirSync(inFolder('in'));
  await save('in/Café au lait.PNG');
  copyFileSync(inFolder('in/Café au lait.PNG'), inFolder('in/really a png.jpg'));
  writeFileSync(inFolder('in/cut.jpg'), readFileSync(photoPath()).subarray(0, 9000));
  writeFileSync(inFolder('in/notes.txt'), 'not a picture');
  for (let round = 0; round < 2; round++) {
    const { status, stdout, stderr } = run('in', 'missing\x1b.png', '--out', 'in', '--json');
    const reports = stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    expect([status, reports.map(({ count }) => count)]).toEqual([1, [400, undefined, 400, undefined]]);
    expect(stderr).toMatch(/cut.jpg: The image is truncated.*\nerror: missing\\x1b.png: There is no such file/);
  }
  expect(readdirSync(inFolder('in')).filter((name) => name.includes('overlay'))).toEqual([
    'Café au lait.overlay.png',
    'really a png.overlay.png',
  ]);
});

test('files that look like outputs are segmented or named', async () => {
  mkdirSync(inFolder('in'));
  mkdirSync(inFolder('more'));
  await Promise.all(['in/a.png', 'in/scan.mean.png', 'more/a.png'].map((name) => save(name)));
  const made = ['a.png-2.overlay.png', 'a.png.overlay.png', 'scan.mean.overlay.png'];
  for (const skipped of [[], made]) {
    const { status, stderr } = run('in', 'more', '--out', 'in');
    expect([status, stderr.match(/(?<=^note: in.)[^:]+/gm) ?? []]).toEqual([0, skipped]);
    expect(readdirSync(inFolder('in')).filter((name) => name.includes('overlay'))).toEqual(made);
  }
});

test('namesakes never overwrite each other, in one run or in two', async () => {
  mkdirSync(inFolder('more'));
  await Promise.all(['a.jpg', 'a.png', 'more/a.png'].map((name) => save(name)));
  for (const name of ['a.jpg', 'a.png']) run(name, '--out', 'apart');
  expect(readdirSync(inFolder('apart'))).toEqual(['a.jpg.overlay.png', 'a.png.overlay.png']);
  run('a.jpg', 'a.png', 'more', '--out', 'together');
  expect(readdirSync(inFolder('together'))).toHaveLength(3);
});

test('an input is never overwritten', async () => {
  await Promise.all(['a.png', 'a.overlay.png'].map((name) => save(name)));
  const before = readFileSync(inFolder('a.overlay.png'));
  mkdirSync(inFolder('linked'));
  symlinkSync('../a.overlay.png', inFolder('linked/a.overlay.png'));
  for (const flags of [[], ['--overwrite'], ['--overwrite', '--out', 'linked']]) {
    expect(run('a.png', 'a.overlay.png', ...flags)).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/would overwrite an input/),
    });
  }
  expect(readFileSync(inFolder('a.overlay.png'))).toEqual(before);
});

test('masks from a file or from alpha', async () => {
  const inside = paint(96, 64, 1, (x) => +(x >= 32));
  const withAlpha = (color) =>
    paint(96, 64, 4, (x, y, channel) => (channel === 3 ? 255 * inside.data[y * 96 + x] : color(x, y, channel)));
  await save(
    'photo.png',
    withAlpha((x, y, channel) => image.data[3 * (y * 96 + x) + channel]),
  );
  await save('ones.png', inside);
  await save(
    'lossy.jpg',
    paint(96, 64, 1, (x) => 255 * +(x >= 32)),
  );
  await save(
    'shape.png',
    withAlpha(() => 0),
  );
  const expected = await slic(image, { mask: inside.data, backend: 'cpu' });
  for (const mask of ['alpha', 'ones.png', 'lossy.jpg', 'shape.png']) {
    expect(run('photo.png', '--mask', mask, '--write', 'npy', '--overwrite').status).toBe(0);
    expect(differences(npyLabels('photo.labels.npy'), expected.labels), mask).toBe(0);
  }
  run('photo.png', '--mask', 'alpha', '--bands', '2', '--write', 'npy', '--out', 'green');
  expect(npyLabels('green/photo.labels.npy').map((label) => +(label >= 0))).toEqual(Int32Array.from(inside.data));
  expect(run(photoPath(), '--mask', 'ones.png').stderr).toMatch(/mask is 96 x 64 and the image is 600 x 400/);
});

test.each([
  ['a mask with NaN', 'mask.tif', 1, (x) => (x < 32 ? Number.NaN : 1), {}, 32],
  ['a mask with nodata', 'mask.tif', 1, (x) => (x < 16 ? -9999 : +(x >= 32)), { GDAL_NODATA: '-9999' }, 32],
  ['a mask whose second band is not alpha', 'mask.tif', 2, (x, band) => +(band === 0 && x >= 32), {}, 32],
  ['--mask alpha on two bands of data', 'alpha', 2, (x, band) => +(band === 0 || x >= 32), {}, 0],
])('%s leaves out the right pixels', async (_name, mask, channels, sample, tags, firstInside) => {
  await save('photo.png');
  const data = new Float32Array(96 * 64 * channels).map((_, at) =>
    sample(Math.floor(at / channels) % 96, at % channels),
  );
  const file = writeArrayBuffer(data, { width: 96, height: 64, PhotometricInterpretation: 1, ...tags });
  writeFileSync(inFolder('mask.tif'), new Uint8Array(file));
  const [input, stem] = mask === 'alpha' ? ['mask.tif', 'mask'] : ['photo.png', 'photo'];
  expect(run(input, '--mask', mask, '--write', 'npy')).toMatchObject({ status: 0, stderr: '' });
  const isWrong = (label, pixel) => label >= 0 !== pixel % 96 >= firstInside;
  expect(npyLabels(`${stem}.labels.npy`).filter(isWrong)).toHaveLength(0);
});

test.each([
  [['--range', '50,150'], { range: [50, 150] }],
  [
    ['--color-space', 'raw', '--range', '-9,99,0,255', '--range', '0,50'],
    {
      colorSpace: 'raw',
      range: [
        [-9, 99],
        [0, 255],
        [0, 50],
      ],
    },
  ],
  [['--bands', '3,1'], {}, [3, 1]],
  [['--bands', '2', '--nodata', '100'], { nodata: 100 }, [2]],
  [['--nodata', 'NaN'], {}],
])('%j reaches the labels and the drawings', async (parameters, options, bands) => {
  await save('photo.png');
  expect(run('photo.png', '--write', 'npy,overlay,mean,svg', ...parameters)).toMatchObject({ status: 0, stderr: '' });
  const source = await readImage(inFolder('photo.png'), { bands });
  const expected = await slic(source, { ...options, backend: 'cpu' });
  expect(expected.labels.includes(-1)).toBe('nodata' in options);
  expect(differences(npyLabels('photo.labels.npy'), expected.labels)).toBe(0);
  for (const [name, style] of Object.entries({ overlay: options, mean: { ...options, fill: 'mean' } })) {
    const drawn = await sharp(inFolder(`photo.${name}.png`))
      .ensureAlpha()
      .raw()
      .toBuffer();
    expect(differences(drawn, drawRegions(expected, source, style).data), name).toBe(0);
  }
  expect(readFileSync(inFolder('photo.svg'), 'utf8')).toBe(toSVG(expected, { ...options, image: source }));
});

test.each([
  [['--range', '0,1,2'], /--range.*one such pair for each band/],
  [['--range', '0,1,0,1'], /range must be 3 long/],
  [['--bands', '0'], /--bands.*counted from 1/],
  [['--bands', '4'], /bands must be an integer from 1 to 3/],
  [['--nodata', 'none'], /--nodata.*must be a number/],
  [['--overwrite', '--skip-existing'], /cannot be used with/],
  [['--superpixels', 'many'], /--superpixels.*must be a number/],
  [['--superpixels', '0'], /superpixels must be an integer of at least 1/],
  [['--superpixels', '5', '--region-size', '5'], /cannot be used with/],
  [['--method', 'best'], /Allowed choices are fast/],
  [['--write', 'gif'], /formats are overlay/],
  [['--mask', 'none.png'], /--mask none.png: There is no such file/],
  [['--superpixels', '70000', '--write', 'npy,png'], /Write npy instead/],
])('%j fails clearly and leaves nothing', (parameters, message) => {
  expect(run(photoPath(), '--out', 'out', ...parameters)).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(message),
  });
  expect(existsSync(inFolder('out'))).toBe(false);
});

test('an image past the limit is refused from its header', async () => {
  const file = await sharp({ create: { width: 1, height: 1, channels: 3, background: 'red' } })
    .png()
    .toBuffer();
  file.writeUInt32BE(30000, 16);
  file.writeUInt32BE(20000, 20);
  file.writeUInt32BE(crc32(file.subarray(12, 29)), 29);
  writeFileSync(inFolder('huge.png'), file);
  expect(run('huge.png').stderr).toMatch(/at most 268435456 pixels; got 30000 x 20000/);
});

test("a large image's overlay keeps its size, and has wider lines", async () => {
  const wide = paint(3000, 60, 3, (x) => (x < 1500 ? 0 : 90));
  await save('wide.png', wide);
  expect(run('wide.png', '--superpixels', '2')).toMatchObject({ status: 0, stderr: '' });
  const { data, width, height, channels } = await readImage(inFolder('wide.overlay.png'));
  const row = data.subarray(30 * width * channels, 31 * width * channels);
  expect([width, height, row.filter((red, at) => at % channels === 0 && red === 255).length]).toEqual([3000, 60, 3]);
});

test('a long batch gives the same files and reports when each thread takes whole files', async () => {
  const names = Array.from({ length: 30 }, (_, index) => `${10 + index}`);
  await Promise.all(names.map((name, index) => save(`in/${name}.png`, crop(image, index, 0, 60, 64))));
  const whole = readFileSync(inFolder('in/38.png'));
  writeFileSync(inFolder('in/38.png'), whole.subarray(0, whole.length / 2));
  // A clock that runs fast makes the batch a long one.
  const clock = 'const now = performance.now.bind(performance); performance.now = () => 1000 * now();';
  const { stdout, status } = runPatched(clock, 'in', '--threads', '2', '--write', 'npy,overlay', '--json');
  const reports = stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect([status, reports.map(({ count, error }) => count ?? error)]).toEqual([
    1,
    names.map((name) => (name === '38' ? expect.stringMatching(/truncated/) : 400)),
  ]);
  const expected = await slic(crop(image, 29, 0, 60, 64), { backend: 'cpu' });
  expect(differences(npyLabels('39.labels.npy'), expected.labels)).toBe(0);
});
