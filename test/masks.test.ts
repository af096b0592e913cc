import fc from 'fast-check';
import { expect, test } from 'vitest';
import { backends, photo } from './support/harness.js';
import { differences, paint, patches, random } from './support/synthetic.js';

const { both, cpu } = await backends();
const between = (min, max) => fc.noBias(fc.integer({ min, max }));

/** By name: whether a pixel is inside, given a length in pixels and a random number. */
const SHAPES = {
  hole: (x, y, size) => Math.hypot(x - 40, y - 30) > size,
  blobs: (x, y, size) => Math.sin(x / size) + Math.sin(y / size) > -0.4,
  stripes: (x, y, size) => (x + y) % (4 * size) > size,
  wires: (x, y, size) => x % (3 * size) > 0 && y % (3 * size) > 0,
  dust: (_x, _y, _size, chance) => chance > 0.003,
  islets: (x, y, size, chance) => x + y > 3 * size || chance < 0.01,
};

const smallestArea = ({ labels, count }) => {
  const areas = new Int32Array(count);
  for (const label of labels) if (label >= 0) areas[label]++;
  return Math.min(...areas);
};

test('a mask of any shape keeps the contract and the count, and what it hides has no say', async () => {
  let coarse = 0;
  const job = fc.record({
    width: between(90, 200),
    height: between(70, 150),
    channels: fc.constantFrom(3, 3, 1, 6),
    shape: fc.constantFrom(...Object.keys(SHAPES)),
    size: between(9, 25),
    seed: fc.nat(),
    superpixels: between(40, 90),
    method: fc.constantFrom('fast', 'fast', 'precise'),
  });
  const holds = fc.asyncProperty(job, async ({ width, height, channels, shape, size, seed, ...options }) => {
    const image = patches(width, height, { channels, seed, noise: 0.1, top: 255 });
    const next = random(seed);
    const mask = paint(width, height, 1, (x, y) => +SHAPES[shape](x, y, size, next())).data;
    const { labels, count } = await both(image, { ...options, mask });
    const parts = (await cpu.segment(image, { mask, superpixels: 1 })).count;
    expect(count).toBe(Math.max(options.superpixels, parts));
    const data = image.data.map((value, index) => (mask[Math.floor(index / channels)] ? value : 255 * next()));
    const repainted = await cpu.segment({ ...image, data }, { ...options, mask, profile: true });
    expect(differences(repainted.labels, labels)).toBe(0);
    coarse += +('rim' in repainted.profile.stages);
  });
  await fc.assert(holds, { seed: Number(process.env.SEED ?? 13), numRuns: Number(process.env.RUNS ?? 60) });
  expect(coarse, 'jobs that kept a coarse lattice').toBeGreaterThan(30);
});

test.each([5, 60, 150, 300])('a minRegionSize of %i holds to the pixel, with the count', async (minRegionSize) => {
  const image = await photo();
  const { width, height } = image;
  const mask = paint(width, height, 1, (x, y) => +SHAPES.hole(x - 200, y - 100, 60)).data;
  const superpixels = Math.round((width * height) / 900);
  for (const options of [{}, { mask }, { method: 'precise' }]) {
    const result = await both(image, { ...options, superpixels, minRegionSize });
    expect(result.count).toBe(superpixels);
    expect(smallestArea(result)).toBeGreaterThanOrEqual(minRegionSize);
  }
});
