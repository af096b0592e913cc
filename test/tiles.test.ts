import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createSegmenter } from 'webgpu-slic';
import { backends, photo, smallDevice, testDevice } from './support/harness.js';
import { crop, differences, paint, patches, random } from './support/synthetic.js';
import { gather, inTiles, sourceOf } from './support/tiles.js';

const { gpu, cpu } = await backends();
const threaded = await createSegmenter({ backend: 'cpu', threads: 3 });

const maybe = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 2 });
const rarely = (...values) => fc.oneof({ arbitrary: fc.constant(undefined), weight: 4 }, fc.constantFrom(...values));
const between = (min, max) => fc.noBias(fc.integer({ min, max }));
const TYPES = [
  [Uint8Array, 255],
  [Uint16Array, 4095],
  [Int16Array, -9000],
  [Float32Array, 1e-3],
  [Float64Array, 1e30],
];

const anyJob = fc.record({
  width: between(1, 330),
  height: fc.oneof(between(1, 90), between(200, 700), between(200, 700)),
  channels: fc.constantFrom(1, 2, 3, 3, 3, 4, 4, 6),
  type: fc.oneof(fc.constant(TYPES[0]), fc.constantFrom(...TYPES)),
  seed: fc.nat(),
  noise: fc.constantFrom(0, 0.05, 0.3, 1),
  outliers: fc.constantFrom(0, 0, 3, 30),
  holes: rarely('collar', 'patches', 'specks'),
  holesBy: fc.constantFrom('option', 'image', 'nodata'),
  tileSize: fc.constantFrom(16, 16, 33, 64, 200),
  options: fc.record({
    method: fc.constantFrom('fast', 'fast', 'fast', 'precise', 'precise', 'slic', 'subsampled', 'vlfeat'),
    regionSize: fc.oneof(between(1, 14), between(12, 48)),
    compactness: rarely(0.5, 3, 40, 300, 'adaptive'),
    iterations: maybe(between(1, 4)),
    minRegionSize: rarely(5, 60),
    colorSpace: rarely('raw'),
    sigma: rarely(0.7, 3),
    spacing: rarely([1, 2.5], [3, 1]),
  }),
});

function sceneOf({ width, height, channels, type: [Type, top], seed, noise, outliers, holes, holesBy, options }) {
  const { truth, ...image } = patches(width, height, { channels, seed, noise, Type, top, count: 14 });
  const next = random(seed);
  // Lone ones, and some that are wide enough to be objects.
  for (let outlier = 0; outlier < outliers; outlier++) {
    const [corner, side, value] = [Math.floor(next() * width * height), 1 + (outlier % 3), top * 7 * (next() - 0.4)];
    for (let y = 0; y < side; y++)
      image.data.fill(value, (corner + y * width) * channels, (corner + y * width + side) * channels);
  }
  if (!holes) return { image, options };
  const isKept = {
    collar: (x, y) => x + 0.2 * y > 0.2 * width && y > 0.1 * height + 0.1 * x && y < 0.9 * height,
    patches: (x, y) => truth[y * width + x] > 2 || next() < 0.001,
    specks: () => next() > 0.01,
  }[holes];
  const mask = paint(width, height, 1, (x, y) => +isKept(x, y)).data;
  if (holesBy === 'option') return { image, options: { ...options, mask } };
  if (holesBy === 'image') return { image: { ...image, mask }, options };
  const nodata = Type.name.startsWith('Float') ? Number.NaN : 0;
  for (const [pixel, kept] of mask.entries())
    if (!kept) image.data.fill(nodata, pixel * channels, (pixel + 1) * channels);
  return { image: { ...image, nodata }, options };
}

test.each([
  ['one thread', cpu, 80, 16],
  ['three threads', threaded, 20, 16],
  ['WebGPU', gpu, 8, 128],
])('tiles give the untiled labels on %s', async (_name, segmenter, runs, leastTile) => {
  const holds = fc.asyncProperty(anyJob, async (job) => {
    const { image, options } = sceneOf(job);
    const whole = await cpu.segment(image, options);
    const tiled = await inTiles(segmenter, image, { ...options, tileSize: Math.max(job.tileSize, leastTile) });
    expect([tiled.count, differences(tiled.labels, whole.labels)]).toEqual([whole.count, 0]);
  });
  await fc.assert(holds, {
    seed: Number(process.env.SEED ?? 2027) + runs,
    numRuns: Math.ceil((runs * Number(process.env.RUNS ?? 300)) / 300),
    endOnFailure: true,
  });
});

const coffee = await photo();

test.each([
  { superpixels: 12 },
  { superpixels: 300 },
  { superpixels: 300, method: 'precise' },
  { superpixels: 3000, compactness: 1 },
  { regionSize: 9, method: 'slic' },
  { regionSize: 5, method: 'subsampled' },
])('a tall photograph has its untiled labels with %o', async (options) => {
  const [width, height] = [150, 4 * coffee.height];
  const strips = [0, 1, 2, 3].flatMap((strip) => [...crop(coffee, strip * width, 0, width, coffee.height).data]);
  const image = { data: Uint8Array.from(strips), width, height };
  const { labels } = await cpu.segment(image, options);
  expect(differences((await inTiles(cpu, image, { ...options, tileSize: 32 })).labels, labels)).toBe(0);
});

const rowsRead = ({ reads, width, height }) =>
  reads.filter((read) => read.width === width).reduce((sum, read) => sum + read.height, 0) / height;

test('the windows are whole rows from the top, with their pixels, and each pass reads each row once', async () => {
  const source = sourceOf(coffee);
  const shares = [];
  const tiled = await cpu.segmentTiles(source, { tileSize: 16, onProgress: (share) => shares.push(share) });
  expect(tiled).toMatchObject({ count: 400, width: coffee.width, height: coffee.height, backend: 'cpu' });
  expect(rowsRead(source)).toBe(1);
  expect(source.reads.every(({ top }) => top % 16 === 0)).toBe(true);
  const windows = [];
  for await (const window of tiled.windows()) windows.push(window);
  expect(rowsRead(source)).toBe(2);
  expect(windows.length).toBeGreaterThan(5);
  let top = 0;
  for (const { image, labels, ...window } of windows) {
    expect(window).toEqual({ left: 0, top, width: coffee.width, height: image.height });
    expect(differences(image.data, crop(coffee, 0, top, coffee.width, image.height).data)).toBe(0);
    top += window.height;
  }
  expect(top).toBe(coffee.height);
  expect(shares).toEqual([...new Set(shares)].sort((one, other) => one - other));
  expect([shares.length > 10, shares.at(-1)]).toEqual([true, 1]);

  // A pass that is left unfinished holds up nothing.
  await tiled.windows().next();
  const { labels } = await cpu.segment(coffee);
  expect(
    differences(
      windows.flatMap((window) => [...window.labels]),
      labels,
    ),
  ).toBe(0);
  expect(differences((await gather(tiled)).labels, labels)).toBe(0);
});

test('a range is measured in one more reading, and outliers cost only the rows that could change it', async () => {
  const { truth, ...image } = patches(120, 640, { channels: 4, Type: Uint16Array, top: 4000 });
  const readings = async (options) => {
    const source = sourceOf(image);
    await cpu.segmentTiles(source, { ...options, tileSize: 32 });
    return rowsRead(source);
  };
  expect(await readings({ range: [0, 4000] })).toBe(1);
  expect(await readings({})).toBe(2);
  image.data[4 * 120 * 300] = 60000;
  expect(await readings({})).toBeLessThan(2.2);
});

const lastRowsDiffer = (channels, Type, opaque) => {
  const { truth, ...image } = patches(60, 200, { channels, Type, top: opaque });
  for (let pixel = 0; pixel < 60 * 150; pixel++) image.data[(pixel + 1) * channels - 1] = opaque;
  return image;
};
const planar = (image) => ({
  ...image,
  layout: 'planar',
  data: image.data.map((_, at) => image.data[(at % 12000) * 4 + Math.floor(at / 12000)]),
});

test.each([
  ['data', lastRowsDiffer(4, Uint16Array, 65535)],
  ['alpha', { ...lastRowsDiffer(4, Float32Array, 1), alpha: true }],
  ['a second band', lastRowsDiffer(2, Uint8Array, 255)],
  ['a fourth plane', planar(lastRowsDiffer(4, Uint8Array, 255))],
])('a last channel that is opaque at first can turn out to be %s', async (_name, image) => {
  const { labels } = await cpu.segment(image, { superpixels: 60 });
  expect(differences((await inTiles(cpu, image, { superpixels: 60, tileSize: 16 })).labels, labels)).toBe(0);
});

test('only some windows may have a mask, and all of a source may be masked', async () => {
  const image = { ...patches(90, 200), mask: paint(90, 200, 1, (x, y) => +(y < 150 || x > 40)).data };
  const source = sourceOf(image);
  const read = async (window) => ({ ...(await source.read(window)), ...(window.top < 128 && { mask: undefined }) });
  const tiled = await gather(await cpu.segmentTiles({ ...source, read }, { tileSize: 32 }));
  expect(differences(tiled.labels, (await cpu.segment(image)).labels)).toBe(0);
  for (const segmenter of [cpu, gpu]) {
    const { count, labels } = await inTiles(segmenter, image, { mask: new Uint8Array(90 * 200), tileSize: 32 });
    expect([count, new Set(labels)]).toEqual([0, new Set([-1])]);
  }
});

test("segment goes through tiles when an image passes the device's limits", async () => {
  const { device, watch } = await smallDevice(2 ** 18);
  const small = await createSegmenter({ backend: 'webgpu', device });
  const { truth, ...image } = patches(130, 700, { count: 20 });
  const mask = truth.map((patch) => +(patch > 2));
  for (const options of [{ regionSize: 12, mask }, { regionSize: 44 }, { regionSize: 20, connectivity: false }]) {
    const [tiled, whole] = [await small.segment(image, options), await cpu.segment(image, options)];
    expect(differences(tiled.labels, whole.labels)).toBe(0);
    expect({ ...tiled, labels: 0 }).toEqual({ ...whole, labels: 0, backend: 'webgpu' });
  }
  expect(watch.errors).toEqual([]);
});

test("'auto' goes on from the same tile on the CPU when the device is lost", async () => {
  const segmenter = await createSegmenter({ device: (await testDevice()).device });
  const image = patches(100, 200);
  const onProgress = (share) => share > 0.6 && segmenter.device?.destroy();
  const tiled = await inTiles(segmenter, image, { tileSize: 64, onProgress });
  expect([tiled.backend, differences(tiled.labels, (await cpu.segment(image)).labels)]).toEqual(['webgpu', 0]);
  expect(segmenter.fallbackReason).toMatch(/lost/);
});

test('an abort ends the clustering, a pass of windows, or a read that never does', async () => {
  for (const when of [0.1, 0.7]) {
    const stop = new AbortController();
    const options = { tileSize: 32, signal: stop.signal, onProgress: (share) => share > when && stop.abort('stop') };
    const source = sourceOf(coffee);
    await expect(cpu.segmentTiles(source, options).then(gather)).rejects.toBe('stop');
    expect(rowsRead(source)).toBeLessThan(2 * when + 0.4);
  }
  const stop = new AbortController();
  const stuck = { width: 9, height: 9, read: () => new Promise(() => stop.abort('stop')) };
  await expect(cpu.segmentTiles(stuck, { signal: stop.signal })).rejects.toBe('stop');
});

test('`destroy` does not wait for a read', async () => {
  const segmenter = await createSegmenter({ backend: 'cpu' });
  const stuck = { width: 9, height: 9, read: () => new Promise(() => segmenter.destroy()) };
  await expect(segmenter.segmentTiles(stuck)).rejects.toMatchObject({ code: 'destroyed' });
});

test('calls and passes may overlap on a slow source that uses one array', async () => {
  const image = { ...patches(60, 100, { noise: 0.3 }), mask: paint(60, 100, 1, (x, y) => +(2 * x > y)).data };
  const source = sourceOf(image);
  const read = (window) => source.read(window).then((given) => new Promise((resolve) => setTimeout(resolve, 0, given)));
  const slow = { ...source, read };
  const [one, other] = await Promise.all([16, 64].map((tileSize) => cpu.segmentTiles(slow, { tileSize })));
  const { labels } = await cpu.segment(image);
  for (const pass of await Promise.all([one, other, one].map(gather))) expect(differences(pass.labels, labels)).toBe(0);
});

test('what memory cannot hold is refused after one read at most', async () => {
  for (const [width, height, options, message] of [
    [200_000, 100_000, {}, /at most 17179869184 pixels; got 200000 x 100000/],
    [3_000_000, 10, {}, /row of samples or labels may have at most 8388608 bytes/],
    [40_000, 40_000, { regionSize: 8 }, /grid cells/],
    [20_000, 20_000, { method: 'slic' }, /Ask for smaller regions, fewer iterations/],
    [20_000, 20_000, { method: 'vlfeat', regionSize: 30 }, /'vlfeat' needs all of the image at once/],
    [60_000, 60_000, { nodata: 0, regionSize: 100 }, /missing pixels may have at most 2147483647 pixels/],
  ]) {
    let reads = 0;
    const read = (window) => ({ ...window, data: new Uint8Array(window.width * window.height), reads: reads++ });
    const refusal = cpu.segmentTiles({ width, height, read }, { ...options, tileSize: 64 });
    await expect(refusal).rejects.toMatchObject({ name: 'RangeError', message: expect.stringMatching(message) });
    // The first is of one pixel.
    expect(reads).toBeLessThanOrEqual(2);
  }
});

test('a bad source or option is named, and an error of the source is passed on', async () => {
  const source = sourceOf(patches(40, 80));
  const reading = (change) => ({ ...source, read: async (window) => change(await source.read(window), window) });
  const deepBelow = (image, { top }) => (top > 0 ? { ...image, data: Uint16Array.from(image.data) } : image);
  for (const [given, options, message] of [
    [patches(4, 4), {}, /source must be { width, height, read }/],
    [{ ...source, height: 0 }, {}, /source.height must be an integer/],
    [reading(() => undefined), {}, /source.read's result must be { data, width, height }/],
    [reading(() => patches(3, 3)), {}, /must give the 1 x 1 pixels asked for; got 3 x 3/],
    [reading(deepBelow), { tileSize: 16 }, /like the first, with 3 channels in a Uint8Array/],
    [reading((image, { top }) => ({ ...image, alpha: top > 0 })), { tileSize: 16 }, /like the first, .*alpha false/],
    [reading((image, { top }) => ({ ...image, spacing: [1, 1 + top] })), { tileSize: 16 }, /first, .*spacing 1,1/],
    [reading(() => Promise.reject(new Error('disk'))), {}, /^disk$/],
    [source, { tileSize: 8 }, /tileSize must be an integer from 16 to 4096/],
    [source, { tiles: 2 }, /tiles is not an option/],
    [source, { mask: new Uint8Array(3) }, /mask must be 3200 long/],
    [source, { warmStart: true }, /warmStart must be left out for segmentTiles/],
    [source, { connectivity: false }, /connectivity must be left out for segmentTiles/],
  ])
    await expect(cpu.segmentTiles(given, options)).rejects.toThrow(message);
});
