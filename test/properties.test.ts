import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createSegmenter } from 'webgpu-slic';
import { backends } from './support/harness.js';
import { blobs, differences, METHODS, paint, patches, random } from './support/synthetic.js';

const { both } = await backends();
const maybe = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 2 });
const between = (min, max) => fc.noBias(fc.integer({ min, max }));
const TYPES = [
  [Uint8Array, 255],
  [Uint8ClampedArray, 255],
  [Int8Array, 127],
  [Uint16Array, 4095],
  [Int16Array, -9000],
  [Uint32Array, 4e9],
  [Int32Array, 1e6],
  [Float32Array, 1e-3],
  [Float64Array, 1e300],
];

const job = fc.record({
  width: between(1, 90),
  height: between(1, 70),
  channels: fc.constantFrom(1, 2, 3, 3, 4, 4, 5, 9, 32),
  type: fc.oneof(fc.constant(TYPES[0]), fc.constantFrom(...TYPES)),
  seed: fc.nat(),
  noise: fc.constantFrom(0, 0.05, 0.3, 1),
  holes: fc.constantFrom(0, 0, 0, 0.02, 0.5),
  size: fc.oneof(
    fc.record({ superpixels: between(1, 40) }),
    fc.record({ superpixels: between(1, 7000) }),
    fc.record({ regionSize: between(1, 100) }),
  ),
  options: fc.record({
    method: fc.constantFrom('fast', ...METHODS),
    compactness: maybe(fc.constantFrom(1e-4, 0.5, 3, 40, 300, 1e9, 'adaptive')),
    iterations: maybe(between(1, 6)),
    minRegionSize: fc.constantFrom(undefined, undefined, undefined, 0, 5, 200),
    connectivity: fc.constantFrom(true, true, true, false),
    colorSpace: fc.constantFrom(undefined, undefined, 'raw'),
    sigma: fc.constantFrom(0, 0, 0, 0.7),
    spacing: fc.constantFrom(undefined, undefined, undefined, [1, 2.5, 1], [0.3, 0.2, 4], [900, 1, 30]),
  }),
});

test('any image and options keep the label contract, alike on both backends', async () => {
  const holds = fc.asyncProperty(
    job,
    async ({ width, height, channels, type: [Type, top], seed, noise, holes, size, options }) => {
      const image = patches(width, height, { channels, seed, noise, Type, top });
      const next = random(seed);
      const mask = holes
        ? paint(width, height, 1, (x, y) => +(image.truth[y * width + x] > 1 && next() > holes)).data
        : undefined;
      const { count } = await both(image, { ...options, ...size, mask });
      const isExact =
        ['fast', 'precise'].includes(options.method) &&
        options.connectivity &&
        !options.minRegionSize &&
        size.superpixels;
      if (isExact && !mask) expect(count).toBe(Math.min(size.superpixels, width * height));
      if (isExact && mask)
        expect(count).toBeGreaterThanOrEqual(Math.min(size.superpixels, mask.filter(Boolean).length));
    },
  );
  await fc.assert(holds, {
    seed: Number(process.env.SEED ?? 2027),
    numRuns: Number(process.env.RUNS ?? 300),
    endOnFailure: true,
  });
});

test('any volume keeps the contract, alike on both backends and with threads', async () => {
  const threaded = await createSegmenter({ backend: 'cpu', threads: 3 });
  const holds = fc.asyncProperty(
    job,
    between(2, 14),
    async ({ width, height, channels, type: [Type, top], seed, noise, holes, size, options: given }, depth) => {
      const volume = blobs((width + 1) >> 1, (height + 1) >> 1, depth, {
        channels: seed & 1 || channels,
        seed,
        noise,
        Type,
        top,
      });
      const next = random(seed);
      const mask = holes
        ? Uint8Array.from(volume.truth, (blob) => +(blob % 3 > 0 && next() > holes * +(seed % 3 > 0)))
        : undefined;
      const method = given.method === 'vlfeat' ? 'fast' : given.method;
      const options = { ...given, ...size, method, mask };
      const { labels, count, depth: slices } = await both(volume, options);
      expect(slices).toBe(depth);
      expect(differences((await threaded.segment(volume, options)).labels, labels)).toBe(0);
      const isExact =
        ['fast', 'precise'].includes(method) && options.connectivity && !options.minRegionSize && size.superpixels;
      if (isExact && !mask) expect(count).toBe(Math.min(size.superpixels, labels.length));
      if (isExact && mask)
        expect(count).toBeGreaterThanOrEqual(Math.min(size.superpixels, mask.filter(Boolean).length));
    },
  );
  await fc.assert(holds, {
    seed: Number(process.env.SEED ?? 2027),
    numRuns: Math.ceil(Number(process.env.RUNS ?? 300) / 2),
    endOnFailure: true,
  });
});

test('any video keeps the contract, with distinct ids, alike on both backends', async () => {
  const holds = fc.asyncProperty(job, async ({ width, height, channels, seed, noise, holes, size, options }) => {
    const scene = patches(width + 20, height, { channels, seed, noise: noise / 4 });
    for (const [frame, offset] of [0, 0, 1, 4, 12, 20, 20, 20].entries()) {
      const next = random(frame);
      const image = paint(
        width,
        height,
        channels,
        (x, y, channel) => 0.97 * scene.data[(y * scene.width + x + offset) * channels + channel] + 6 * next(),
      );
      const mask = holes
        ? paint(width, height, 1, (x, y) => +(scene.truth[y * scene.width + x + offset] > 0)).data
        : undefined;
      const { ids, count } = await both(image, { ...options, ...size, mask, warmStart: true });
      expect(new Set(ids).size).toBe(count);
    }
  });
  await fc.assert(holds, {
    seed: Number(process.env.SEED ?? 2027),
    numRuns: Math.ceil(Number(process.env.RUNS ?? 300) / 6),
    endOnFailure: true,
  });
});
