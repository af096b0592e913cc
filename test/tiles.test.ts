import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createSegmenter } from 'webgpu-slic';
import { backends } from './support/harness.js';
import { differences, paint, patches, random } from './support/synthetic.js';
import { inTiles } from './support/tiles.js';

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
  ['one thread', cpu, 150],
  ['three threads', threaded, 40],
  ['WebGPU', gpu, 15],
])('tiles give the untiled labels on %s', async (_name, segmenter, runs) => {
  const holds = fc.asyncProperty(anyJob, async (job) => {
    const { image, options } = sceneOf(job);
    const whole = await cpu.segment(image, options);
    const tiled = await inTiles(segmenter, image, { ...options, tileSize: job.tileSize });
    expect([tiled.count, differences(tiled.labels, whole.labels)]).toEqual([whole.count, 0]);
  });
  await fc.assert(holds, {
    seed: Number(process.env.SEED ?? 2027) + runs,
    numRuns: Math.ceil((runs * Number(process.env.RUNS ?? 300)) / 300),
    endOnFailure: true,
  });
});
