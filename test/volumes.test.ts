import { expect, test } from 'vitest';
import { createSegmenter, describePlan, evaluate, slic } from 'webgpu-slic';
import { backends, readBuffer } from './support/harness.js';
import { blobs, differences, paint, patches, random } from './support/synthetic.js';

const { both, cpu, gpu, device } = await backends();
const METHODS = ['fast', 'precise', 'slic', 'subsampled'];
const volume = blobs(60, 50, 40, { Type: Int16Array, top: 2000, count: 14 });

const flat = (width, height, depth = 1) => ({ data: new Uint8Array(width * height * depth), width, height, depth });

/** The root mean square distance of a voxel from its region's centroid, along each axis. */
function spreads({ labels, count, width, height }) {
  const axes = [(at) => at % width, (at) => Math.floor(at / width) % height, (at) => Math.floor(at / (width * height))];
  return axes.map((placeOf) => {
    const [areas, sums] = [new Float64Array(count), new Float64Array(count)];
    let squares = 0;
    labels.forEach((label, at) => {
      areas[label]++;
      sums[label] += placeOf(at);
      squares += placeOf(at) ** 2;
    });
    // A voxel has a spread of its own.
    return Math.sqrt(
      sums.reduce((rest, sum, label) => rest - (sum * sum) / areas[label], squares) / labels.length + 1 / 12,
    );
  });
}

test.each(METHODS)('%s follows the surfaces of a volume', async (method) => {
  const result = await both(volume, { method, superpixels: 150 });
  expect([result.width, result.height, result.depth]).toEqual([60, 50, 40]);
  const isTuned = METHODS.indexOf(method) < 2;
  expect(Math.abs(result.count - 150)).toBeLessThanOrEqual(isTuned ? 0 : 30);
  const truth = { labels: volume.truth, count: 14, width: 60, height: 50, depth: 40 };
  expect(evaluate(result, [truth]).achievableSegmentationAccuracy).toBeGreaterThan(isTuned ? 0.97 : 0.93);
});

test.each(
  METHODS.flatMap((method) =>
    [
      [1, 1, 4],
      [3, 1, 1],
      [0.5, 0.5, 0.5],
    ].map((spacing) => [method, spacing]),
  ),
)('%s makes the regions of a flat volume compact with spacing %j', async (method, spacing) => {
  const size = spacing.map((side) => Math.round((120 * Math.min(...spacing)) / side));
  const result = await cpu.segment(flat(...size), { method, superpixels: 300, spacing });
  const sides = spreads(result).map((spread, axis) => spread * spacing[axis]);
  expect(Math.max(...sides) / Math.min(...sides)).toBeLessThan(1.2);
});

test.each([...METHODS, 'vlfeat'])('%s takes a spacing in 2-D', async (method) => {
  const [across, down] = spreads(await both(flat(360, 120), { method, superpixels: 150, spacing: [1, 3] }));
  expect(across / down).toBeGreaterThan(2.5);
  expect(across / down).toBeLessThan(3.6);
});

test('square pixels and a single slice give the labels of a plain picture', async () => {
  const image = patches(90, 70);
  const { labels, depth } = await cpu.segment(image);
  expect(depth).toBeUndefined();
  expect((await cpu.segment(image, { spacing: [0.2, 0.2] })).labels).toEqual(labels);
  expect(await cpu.segment({ ...image, depth: 1, spacing: [2, 2, 0.1] })).toMatchObject({ labels, depth: 1 });
});

test("the option overrides the image's own spacing", async () => {
  const labelsOf = async (spacing, option) => (await cpu.segment({ ...volume, spacing }, { spacing: option })).labels;
  const thick = await labelsOf(undefined, [1, 1, 3]);
  expect(differences(await labelsOf([2, 2, 6]), thick)).toBe(0);
  expect(differences(await labelsOf([5, 1, 1], [1, 1, 3]), thick)).toBe(0);
  expect(differences(await labelsOf(), thick)).toBeGreaterThan(0);
});

test('`slic` gives each voxel the nearest of the seeds of the 27 cells around it', async () => {
  const size = [12, 10, 8];
  const next = random(3);
  const { data } = paint(12, 80, 1, () => 255 * next());
  const options = { method: 'slic', regionSize: 2, connectivity: false, iterations: 1, compactness: 20 };
  const { labels } = await both({ data, width: 12, height: 10, depth: 8 }, options);
  const cost = (place, cell) => {
    const seed = cell.map((index) => 2 * index + 1);
    const valueAt = ([x, y, z]) => data[(z * 10 + y) * 12 + x] / 2.55;
    return (
      (valueAt(place) - valueAt(seed)) ** 2 + 100 * place.reduce((sum, at, axis) => sum + (at - seed[axis]) ** 2, 0)
    );
  };
  const cellOf = (label) => [label % 6, Math.floor(label / 6) % 5, Math.floor(label / 30)];
  labels.forEach((label, at) => {
    const place = [at % size[0], Math.floor(at / size[0]) % size[1], Math.floor(at / (size[0] * size[1]))];
    const around = Array.from({ length: 120 }, (_, other) => cellOf(other)).filter((cell) =>
      cell.every((index, axis) => Math.abs(index - (place[axis] >> 1)) <= 1),
    );
    expect(cost(place, cellOf(label))).toBeLessThan(Math.min(...around.map((cell) => cost(place, cell))) + 1);
  });
});

test.each([
  ['a ball', (x, y, z) => Math.hypot(x - 28, y - 22, z - 21) < 17],
  ['one slice', (_x, _y, z) => z === 7],
  ['a shell and a speck', (x, y, z) => Math.abs(Math.hypot(x - 30, y - 25, z - 20) - 15) < 5 || x + y + z === 0],
])('the count is spent inside a mask of %s, and what it hides has no say', async (_name, holds) => {
  const mask = paint(60, 2000, 1, (x, row) => +holds(x, row % 50, Math.floor(row / 50))).data;
  const { labels, count } = await both(volume, { superpixels: 30, mask });
  expect(count).toBe(30);
  const data = Float32Array.from(volume.data, (value, at) => (mask[at] ? value : Number.NaN));
  expect(differences((await cpu.segment({ ...volume, data }, { superpixels: 30 })).labels, labels)).toBe(0);
});

test('a small mask in a large scan gives the labels of its crop', async () => {
  const part = blobs(20, 20, 20, { Type: Int16Array, top: 2000, noise: 0.01, count: 30 });
  const [data, mask] = [new Int16Array(160 ** 3), new Uint8Array(160 ** 3)];
  const voxels = Array.from(part.data, (value, at) => {
    const voxel = ((90 + Math.floor(at / 400)) * 160 + 50 + (Math.floor(at / 20) % 20)) * 160 + 70 + (at % 20);
    [data[voxel], mask[voxel]] = [value, 1];
    return voxel;
  });
  const { labels } = await cpu.segment({ data, width: 160, height: 160, depth: 160 }, { superpixels: 20, mask });
  const inMask = voxels.map((voxel) => labels[voxel]);
  expect(differences(inMask, (await cpu.segment(part, { superpixels: 20 })).labels)).toBe(0);
});

test('an edge that shows in one of several channels is kept, in either layout', async () => {
  const plane = (channel) => Float32Array.from(volume.truth, (blob, at) => (channel === 4 ? blob % 2 : (at % 3) / 50));
  const data = Float32Array.from([0, 1, 2, 3, 4].flatMap((channel) => [...plane(channel)]));
  const image = { ...volume, data, channels: 5, layout: 'planar' };
  const result = await both(image, { superpixels: 100, range: [0, 1] });
  const truth = { ...result, labels: volume.truth.map((blob) => blob % 2), count: 2 };
  expect(evaluate(result, [truth]).achievableSegmentationAccuracy).toBeGreaterThan(0.98);
});

test('rods that cross in every second slice, with more borders than any plane has, come out alike everywhere', async () => {
  const { data } = paint(40, 40 * 12, 1, (x, row) => 255 * ((Math.floor(row / 40) & 1 ? x : row) & 1));
  const rods = {
    data: data.map((value, at) => value / 2 + 100 * (Math.floor(at / 1600) & 1)),
    width: 40,
    height: 40,
    depth: 12,
  };
  // Each rod is a piece, with 14 borders on average. The GPU's table is sized for the flat volume that came before.
  const options = { method: 'slic', superpixels: 8, compactness: 0.1, iterations: 2, profile: true };
  const fresh = await createSegmenter({ backend: 'webgpu', device });
  await fresh.segment(flat(40, 40, 12), options);
  const onGpu = await fresh.segment(rods, options);
  fresh.destroy();
  const { labels } = await both(rods, options);
  expect(onGpu.profile.roundTrips).toBeGreaterThan(3);
  expect(differences(onGpu.labels, labels)).toBe(0);
  const threaded = await createSegmenter({ backend: 'cpu', threads: 2 });
  expect(differences((await threaded.segment(rods, options)).labels, labels)).toBe(0);
});

test('the labels of a volume can go to `out`, or stay on the GPU', async () => {
  const { labels } = await cpu.segment(volume);
  const out = new Int32Array(labels.length);
  expect((await cpu.segment(volume, { out })).labels).toBe(out);
  const onGpu = await gpu.segmentToBuffer(volume);
  expect([differences(out, labels), differences(await readBuffer(device, onGpu.labels), labels), onGpu.depth]).toEqual([
    0, 0, 40,
  ]);
  // A later call must not write into a result.
  await cpu.segment(flat(60, 50, 40));
  expect(differences(out, labels)).toBe(0);
});

test('a large volume works in under 12 bytes a voxel, its labels included', async () => {
  const large = flat(410, 410, 410);
  const { count, profile } = await slic(large, { backend: 'cpu', superpixels: 5000, profile: true });
  expect(count).toBe(5000);
  expect(profile.workspaceBytes / 410 ** 3).toBeLessThan(11);
});

test('the plan of a volume gives its cells', () => {
  const plan = describePlan(
    { width: 100, height: 80, depth: 20 },
    { method: 'slic', regionSize: 20, spacing: [1, 1, 4] },
  );
  expect(plan).toMatchObject({ cell: [20, 20, 5], columns: 5, rows: 4, layers: 4 });
});

test.each([
  [volume, { method: 'vlfeat' }, /'vlfeat' is for 2-D images only; got a volume of 60 x 50 x 40/],
  [volume, { warmStart: true }, /warmStart is for 2-D images only/],
  [volume, { spacing: [1, 2] }, /spacing must be \[x, y, z\] for a volume/],
  [volume, { spacing: [1, 0, 1] }, /spacing must be .*above 0/],
  [{ ...volume, spacing: [1, Number.NaN, 1] }, {}, /image.spacing must be/],
  [volume, { mask: new Uint8Array(3000) }, /mask .*60 x 50 x 40/],
  [{ ...volume, depth: 2.5 }, {}, /depth must be an integer/],
  [{ ...volume, width: 1024, height: 1024, depth: 257 }, {}, /at most 268435456 voxels/],
])('a bad volume or option is named: %#', async (image, options, message) => {
  await expect(cpu.segment(image, options)).rejects.toThrow(message);
});

test.each([
  ['fast', 0.9],
  ['precise', 0.93],
])('%s tells apart organs that only a faint plane of fat divides', async (method, least) => {
  const [width, height, depth] = [64, 56, 40];
  const { truth } = blobs(width, height, depth, { count: 14 });
  const next = random(5);
  // In Hounsfield units. A row of air and one of bone set the range.
  const data = Int16Array.from(truth, (organ, at) => {
    const isFat = [1, width, width * height].some((step) => (truth[at + step] ?? organ) !== organ);
    return ([-1000, 900][Math.floor(at / width) % height] ?? (isFat ? 0 : 45)) + 20 * (next() - next());
  });
  const result = await cpu.segment({ data, width, height, depth }, { method, superpixels: 200 });
  const organs = { labels: truth, count: 14, width, height, depth };
  expect(evaluate(result, [organs]).achievableSegmentationAccuracy).toBeGreaterThan(least);
});
