// Inputs that have broken other SLIC tools. `both` holds each to the contract, on both backends.
import { describe, expect, test } from 'vitest';
import { createSegmenter, evaluate, regionStats } from 'webgpu-slic';
import { backends, photo } from './support/harness.js';
import { crop, differences, METHODS, paint, patches } from './support/synthetic.js';

const { both, cpu } = await backends();
const coffee = await photo();
const textured = crop(coffee, 400, 240, 200, 160);
const accuracy = (result, { truth }) => evaluate(result, [truth]).achievableSegmentationAccuracy;
const expectSame = (one, other) => expect(differences(one.labels, other.labels)).toBe(0);

describe.each(METHODS)('%s', (name) => {
  // VLFeat's hundred iterations would only make the software adapter slow.
  const run = (image, options, mask) =>
    both(image, { method: name, iterations: name === 'vlfeat' ? 5 : undefined, ...options }, mask);
  const isExact = name === 'fast' || name === 'precise';

  test('low compactness on texture', async () => {
    expect((await run(textured, { regionSize: 55, compactness: 0.5 })).count).toBeGreaterThan(1);
    expect((await run(textured, { superpixels: 500, compactness: 2 })).count).toBeGreaterThan(100);
  });

  test('75 of 28 x 28', async () => {
    const { count } = await run(crop(coffee, 330, 230, 28, 28), { superpixels: 75 });
    expect(Math.abs(count - 75)).toBeLessThanOrEqual(isExact ? 0 : 35);
  });

  test.each([
    [1, 1],
    [5, 5],
    [10, 10],
    [1, 300],
    [300, 1],
    [2, 77],
    [33, 17],
  ])('%i x %i', async (width, height) => {
    const image = crop(coffee, 100, 50, width, height);
    for (const options of [{}, { superpixels: 1 }, { superpixels: 7 }])
      expect((await run(image, options)).count).toBeGreaterThan(0);
    expect((await run(image, { superpixels: width * height + 50 })).count).toBe(width * height);
  });

  test('a strip keeps about the count asked', async () => {
    expect(
      (
        await run(
          paint(1000, 1, 1, (x) => x / 4),
          { superpixels: 10 },
        )
      ).count,
    ).toBeGreaterThan(7);
  });

  test('every region size from 1 to beyond the image', async () => {
    const image = crop(coffee, 330, 230, 43, 31);
    for (const regionSize of [1, 2, 3, 4, 5, 6, 7, 10, 30, 31, 42])
      expect((await run(image, { regionSize })).count).toBeGreaterThan(0);
    for (const regionSize of [50, 1e9]) expect((await run(image, { regionSize })).count).toBe(1);
  });

  test('a 12-bit scan in a wide type follows edges', async () => {
    const scan = patches(120, 90, { channels: 1, Type: Uint32Array, top: 4095, count: 4, seed: 3 });
    expect(accuracy(await run(scan, { superpixels: 40 }), scan)).toBeGreaterThan(0.98);
  });

  test('non-finite pixels are masked, and do not spoil the range', async () => {
    const image = patches(80, 60, { Type: Float32Array, top: 1 });
    const mask = new Uint8Array(80 * 60).fill(1);
    for (const [pixel, value] of [
      [0, Number.NaN],
      [1000, Infinity],
      [4799, -Infinity],
    ]) {
      image.data[3 * pixel + 1] = value;
      mask[pixel] = 0;
    }
    expect(accuracy(await run(image, { superpixels: 30 }, mask), image)).toBeGreaterThan(0.97);
  });

  test('a mask with holes and an island', async () => {
    const mask = paint(
      200,
      160,
      1,
      (x, y) => +((x < 120 && Math.hypot(x - 60, y - 80) > 20) || (x > 190 && x < 194 && y > 4 && y < 8)),
    ).data;
    const result = await run(textured, { superpixels: 50, mask }, mask);
    expect(regionStats(result).areas[result.labels[6 * 200 + 192]]).toBe(9);
    expect(Math.abs(result.count - 50)).toBeLessThanOrEqual(isExact ? 0 : 20);
    const scribbled = { ...textured, data: textured.data.map((value, at) => (mask[Math.floor(at / 3)] ? value : at)) };
    expectSame(await run(scribbled, { superpixels: 50, mask }, mask), result);
  });

  test('an empty mask', async () => {
    const mask = new Uint8Array(200 * 160);
    expect((await run(textured, { mask }, mask)).count).toBe(0);
  });

  test('a minimum size far above the cell', async () => {
    expect((await run(textured, { regionSize: 10, minRegionSize: 5000 })).count).toBeLessThanOrEqual(7);
    expect((await run(textured, { regionSize: 10, minRegionSize: 1e9 })).count).toBe(1);
  });

  test('a flat image and a one-pixel checkerboard', async () => {
    expect(
      (
        await run(
          paint(90, 60, 3, () => 0),
          { regionSize: 15 },
        )
      ).count,
    ).toBe(24);
    expect(
      (
        await run(
          paint(91, 61, 1, (x, y) => 255 * ((x + y) & 1)),
          { superpixels: 24 },
        )
      ).count,
    ).toBeGreaterThan(0);
  });
});

test('grey, grey with alpha, RGB and RGBA of one picture agree', async () => {
  const grey = (x, y) => coffee.data[3 * ((y % 400) * 600 + (x % 600))];
  const [first, ...others] = await Promise.all(
    [1, 2, 3, 4].map((channels) =>
      both(
        paint(1216, 352, channels, (x, y, channel) =>
          channels % 2 === 0 && channel === channels - 1 ? 255 : grey(x, y),
        ),
      ),
    ),
  );
  for (const other of others) expectSame(other, first);
});

test('every sample type gives the labels of the same picture in bytes', async () => {
  const expected = await both(textured, { superpixels: 60 });
  for (const [Type, gain, offset] of [
    [Uint16Array, 257, 0],
    [Int16Array, 100, -9000],
    [Int32Array, 1e6, -1e8],
    [Float32Array, 1 / 255, 0],
    [Float64Array, 1e-9, 5],
  ]) {
    const data = Type.from(textured.data, (value) => value * gain + offset);
    expectSame(await both({ ...textured, data }, { superpixels: 60, range: [offset, 255 * gain + offset] }), expected);
  }
});

test('colour hidden by alpha never counts', async () => {
  for (const Type of [Uint8Array, Float32Array]) {
    const withHidden = (hidden) =>
      paint(
        120,
        90,
        4,
        (x, y, channel) =>
          channel === 3 ? 255 * +(x > 50) : x > 50 ? textured.data[3 * (y * 200 + x) + channel] / 2 : hidden(x, y),
        Type,
      );
    const [one, other] = [() => 0, (x, y) => (x * y) % 256].map((hidden) => ({ ...withHidden(hidden), alpha: true }));
    expectSame(await both(one), await both(other));
  }
});

test('a signal in the last of 32 channels is followed', async () => {
  const { truth, data } = patches(96, 72, { channels: 1, count: 3, seed: 5 });
  const image = paint(96, 72, 32, (x, y, channel) => (channel === 31 ? data[y * 96 + x] : 100), Uint16Array);
  for (const method of METHODS)
    expect(accuracy(await both(image, { method, superpixels: 30, iterations: 4 }), { truth })).toBeGreaterThan(0.98);
});

test('smoothing quiets noise', async () => {
  const image = patches(120, 90, { noise: 0.5, seed: 2 });
  const [rough, smooth] = await Promise.all(
    [0, 1.5].map(async (sigma) =>
      evaluate(await both(image, { method: 'slic', superpixels: 40, sigma, connectivity: false }), [image.truth]),
    ),
  );
  expect(smooth.contourDensity).toBeLessThan(0.8 * rough.contourDensity);
});

test('views at odd offsets and on shared memory', async () => {
  const expected = await cpu.segment(textured);
  for (const Memory of [ArrayBuffer, SharedArrayBuffer]) {
    const data = new Uint8Array(new Memory(textured.data.length + 9), 3, textured.data.length);
    data.set(textured.data);
    expectSame(await both({ ...textured, data }), expected);
    const mask = new Uint8Array(new Memory(32001), 1).fill(1, 7);
    const out = new Int32Array(new Memory(4 * 32001), 4);
    expect((await both(textured, { mask })).labels[0]).toBe(-1);
    expect((await cpu.segment(textured, { out })).labels).toBe(out);
  }
});

test('a small mask in a large image is a small job', async () => {
  const image = paint(1500, 1000, 3, (x, y, channel) => coffee.data[3 * ((y % 400) * 600 + (x % 600)) + channel]);
  const mask = paint(1500, 1000, 1, (x, y) => +(Math.hypot(x - 900, y - 600) < 15)).data;
  expect((await both(image, { mask, method: 'precise' })).count).toBe(400);
  const fresh = await createSegmenter({ backend: 'cpu' });
  expect((await fresh.segment(image, { mask, profile: true })).profile.workspaceBytes).toBeLessThan(1e6);
});

test('more than 65,535 regions', async () => {
  expect((await both(coffee, { superpixels: 70000 })).count).toBe(70000);
});

describe('sums past 32 bits', () => {
  test('two regions over a 4K frame', async () => {
    // Lightness sums to over 4e10 in each, and x to 1.3e10 in the second. A wrapped sum would move the border.
    const image = paint(3840, 2160, 1, (x) => (x < 1700 ? 255 : 200));
    const options = { method: 'slic', regionSize: 2160, iterations: 2, minRegionSize: 0 };
    const { areas, centroids } = regionStats(await both(image, options));
    expect([...areas, ...centroids]).toEqual([1700 * 2160, 2140 * 2160, 849.5, 1079.5, 2769.5, 1079.5]);
  });

  test.each([
    [400_000, 2],
    [2, 400_000],
  ])('positions and colours of %i x %i', async (width, height) => {
    // Each half sums to over 2^32 in every field, and samples that change cluster borrow from the high words.
    const image = paint(width, height, 3, (x, y, channel) => (Math.max(x, y) < 230_000 ? 255 : [255, 0, 255][channel]));
    for (const method of ['slic', 'vlfeat']) {
      const result = await both(image, { method, regionSize: 200_000, iterations: 4, minRegionSize: 0 });
      expect([...regionStats(result).areas]).toEqual([460_000, 340_000]);
    }
  });

  test('the largest colour distances', async () => {
    const extremes = [
      paint(64, 48, 3, (x, y, channel) => 255 * +(channel === 1 + (((x >> 1) + (y >> 1)) & 1))),
      paint(64, 48, 256, (x) => 255 * +(x > 20)),
    ];
    for (const image of extremes) {
      for (const compactness of [32, 'adaptive']) {
        for (const method of ['fast', 'slic', 'vlfeat'])
          expect((await both(image, { method, compactness, superpixels: 6, iterations: 3 })).count).toBeGreaterThan(0);
      }
    }
    const { labels } = await both(extremes[1], { method: 'slic', superpixels: 6 });
    expect(labels.some((label, pixel) => pixel % 64 === 20 && label === labels[pixel + 1])).toBe(false);
  });
});
