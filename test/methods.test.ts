import { describe, expect, test } from 'vitest';
import { describePlan, evaluate, regionStats } from 'webgpu-slic';
import { backends, photo } from './support/harness.js';
import { dense, publishedClusters, rasterMerge, tunedClusters } from './support/reference.js';
import { crop, differences, METHODS, paint, patches } from './support/synthetic.js';

const { both, cpu } = await backends();
const coffee = await photo();
const small = crop(coffee, 300, 180, 101, 75);

describe('against plain float64 versions', () => {
  test.each([
    ['slic', 0.99],
    ['subsampled', 0.99],
    ['vlfeat', 0.98],
  ])('%s', async (method, least) => {
    const { labels } = await both(small, { method, regionSize: 13, compactness: 12, connectivity: false });
    expect(1 - differences(labels, publishedClusters(small, method, 13, 12)) / labels.length).toBeGreaterThan(least);
  });

  test.each([
    ['fast', { step: 4, reach: 2, pull: 2.7, chroma: 2 }, 16],
    ['precise', { step: 2, reach: 3, pull: 0.6, chroma: 1.8 }, 12],
  ])('%s', async (method, recipe, regionSize) => {
    const image = crop(coffee, 260, 160, 144, 96);
    const { labels } = await both(image, { method, regionSize, connectivity: false });
    const expected = tunedClusters(image, regionSize, recipe);
    const onLattice = [...expected.keys()].filter((pixel) => expected[pixel] >= 0);
    // Smoothing moves borders within a block, and takes some lone samples away.
    const block = Array.from(
      { length: recipe.step ** 2 },
      (_, at) => Math.floor(at / recipe.step) * image.width + (at % recipe.step),
    );
    const agreeing = onLattice.filter((pixel) => block.some((offset) => labels[pixel + offset] === expected[pixel]));
    expect(agreeing.length / onLattice.length).toBeGreaterThan(0.98);
  });

  test("vlfeat's merge", async () => {
    const options = { method: 'vlfeat', regionSize: 13, minRegionSize: 30 };
    const clusters = await both(small, { ...options, connectivity: false });
    expect((await both(small, options)).labels).toEqual(dense(rasterMerge(clusters.labels, small.width, 30)));
  });
});

describe.each(METHODS)('%s', (method) => {
  test.each([10, 'adaptive'])(
    'gives the same labels on both backends for a photo, at compactness %s',
    async (compactness) => {
      const { count } = await both(crop(coffee, 150, 20, 301, 203), { method, superpixels: 120, compactness });
      expect(count).toBeGreaterThan(80);
      expect(count).toBeLessThan(160);
    },
  );

  test('follows sharp edges', async () => {
    const image = patches(240, 180, { seed: 4 });
    const scores = evaluate(await cpu.segment(image, { method, superpixels: 100 }), [image.truth]);
    expect(scores.achievableSegmentationAccuracy).toBeGreaterThan(0.99);
  });

  test('keeps every region at least minRegionSize', async () => {
    const { areas } = regionStats(await both(small, { method, superpixels: 60, minRegionSize: 70 }));
    expect(Math.min(...areas.subarray(method === 'vlfeat' ? 1 : 0))).toBeGreaterThanOrEqual(70);
  });

  test('without connectivity, labels are the cells around each pixel', async () => {
    const options = { method, regionSize: 10, connectivity: false };
    const { labels, count, connected } = await both(small, options);
    expect([count, connected, describePlan(small, options).columns]).toEqual([11 * 8, false, 11]);
    const strays = labels.filter(
      (label, pixel) =>
        Math.abs((label % 11) - Math.floor((pixel % 101) / 10)) > 2 ||
        Math.abs(Math.floor(label / 11) - Math.floor(pixel / 1010)) > 2,
    );
    expect(strays.length).toBe(0);
  });
});

describe.each(['fast', 'precise'])('%s', (method) => {
  const flat = paint(37, 23, 3, () => 90);

  test('gives every count from 1 to the pixel count', async () => {
    for (const image of [flat, crop(coffee, 330, 230, 37, 23)]) {
      for (let superpixels = 1; superpixels <= 37 * 23; superpixels++) {
        const { count } = await (superpixels % 97 === 1 ? both : cpu.segment.bind(cpu))(image, { method, superpixels });
        expect(count).toBe(superpixels);
      }
    }
  });

  test('keeps every region within 8 times the mean area', async () => {
    const halfFlat = paint(300, 200, 3, (x, y, channel) => (x < 230 ? 200 : coffee.data[3 * (y * 600 + x) + channel]));
    for (const image of [coffee, halfFlat, patches(300, 200, { noise: 1 })]) {
      for (const superpixels of [20, 400, 3000, 20000]) {
        const { areas } = regionStats(await cpu.segment(image, { method, superpixels }));
        expect((Math.max(...areas) * superpixels) / (image.width * image.height)).toBeLessThanOrEqual(8);
      }
    }
  });

  test('grows steadily more regular with compactness', async () => {
    let last = 0;
    for (const compactness of [1, 5, 10, 20, 40, 80, 160]) {
      const result = await cpu.segment(coffee, { method, compactness });
      const regularity = evaluate(result, [result]).compactness;
      expect(regularity, `at ${compactness}`).toBeGreaterThan(last);
      last = regularity;
    }
  });
});

test('subsampled computes under a third of the distances of slic', async () => {
  const [slic, subsampled] = await Promise.all(
    ['slic', 'subsampled'].map((method) => cpu.segment(coffee, { method, profile: true })),
  );
  expect(slic.profile.distances / subsampled.profile.distances).toBeGreaterThan(3);
});

test('SLICO is more regular than SLIC in texture', async () => {
  const [fixed, adaptive] = await Promise.all(
    [10, 'adaptive'].map((compactness) => cpu.segment(coffee, { method: 'slic', compactness })),
  );
  expect(evaluate(adaptive, [adaptive]).compactness).toBeGreaterThan(1.1 * evaluate(fixed, [fixed]).compactness);
});
